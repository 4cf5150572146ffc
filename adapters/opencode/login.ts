import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Probe } from '../contract'

/**
 * Whether `opencode auth login` has stored anything, which `auth list` takes seconds to say. Never
 * false: a provider may need no login, or take its key from the environment.
 */
export async function isLoggedIn({ env }: Probe): Promise<true | null> {
  const file = join(env.XDG_DATA_HOME || `${env.HOME}/.local/share`, 'opencode', 'auth.json')
  const stored = await readFile(file, 'utf8').catch(() => '')
  return /"type"\s*:/.test(stored) || null
}
