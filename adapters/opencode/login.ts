import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Probe } from '../contract'
import { dataFolder } from './store'

/**
 * Whether `opencode auth login` has stored anything, which `auth list` takes seconds to say. Never
 * false: a provider may need no login, or take its key from the environment.
 */
export async function isLoggedIn({ env }: Probe): Promise<true | null> {
  const file = join(dataFolder(env), 'auth.json')
  const stored = await readFile(file, 'utf8').catch(() => '')
  return /"type"\s*:/.test(stored) || null
}
