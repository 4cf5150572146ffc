import { z } from 'zod'
import { shellWord } from '#shared/shell'
import type { Environment } from '../contract'
import { userSettings } from './user-settings'

const Settings = z.object({
  statusLine: z.object({ type: z.literal('command'), command: z.string() }).optional(),
  disableAllHooks: z.boolean().optional(),
})

/**
 * The setting that puts `tap` in front of the status line that Claude would have run. Claude has
 * room for only one, and runs none before its folder is trusted.
 */
export function statusLine(tap: string, cwd: string, env: Environment): object {
  const files = userSettings(Settings, cwd, env)
  const off = files.findLast((file) => file.disableAllHooks !== undefined)?.disableAllHooks
  const own = off ? undefined : files.findLast((file) => file.statusLine)?.statusLine?.command
  // Its other keys, such as `padding`, reach Claude from the user's own files.
  const command = own ? `${tap} | eval ${shellWord(own)}` : `exec ${tap} >/dev/null`
  return { type: 'command', command }
}
