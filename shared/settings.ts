import { z } from 'zod'

export const Settings = z.object({
  theme: z.enum(['system', 'dark', 'light']),
  /** Of terminals, in pixels. */
  fontSize: z.number().int().min(9).max(28),
  /** The command for `path:line` links, with `{file}`, `{line}` and `{column}`. Empty: find one. */
  editor: z.string().max(1000),
  /** `serve`: a background engine takes over. `leave`: peers run with no engine. `sleep`: they end. */
  onQuit: z.enum(['serve', 'leave', 'sleep']),
  /** A request that waits this many seconds is denied. At 0 it waits for good. */
  denyAfter: z.number().int().min(0).max(604_800),
  notifications: z.boolean(),
  /** Whether closing the window leaves Muster in the tray, where there is one. */
  keepInTray: z.boolean(),
  /** The binary of each runtime, by its id. Where none is given, the login shell's PATH decides. */
  binaries: z.record(z.string(), z.string().max(4096)),
})
export type Settings = z.infer<typeof Settings>

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  fontSize: 13,
  editor: '',
  onQuit: 'serve',
  denyAfter: 0,
  notifications: true,
  keepInTray: true,
  binaries: {},
}
