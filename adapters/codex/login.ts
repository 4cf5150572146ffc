import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Probe } from '../contract'
import { codexHome } from './rollout-files'

const OWN_PROVIDER = /^\s*(model_provider|profile)\s*=/m

/** `login status` knows only of OpenAI, so its "no" counts only where no other provider is chosen. */
export async function isLoggedIn({ env, errorsOf }: Probe): Promise<boolean | null> {
  const status = await errorsOf('login', 'status')
  if (/^(Logged in|Signed in|API key configured)/m.test(status)) return true
  if (!/^Not logged in/m.test(status)) return null
  const file = join(codexHome(env), 'config.toml')
  return OWN_PROVIDER.test(await readFile(file, 'utf8').catch(() => '')) ? null : false
}
