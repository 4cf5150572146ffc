import { z } from 'zod'

export const Settings = z.object({
  theme: z.enum(['system', 'dark', 'light']),
  /** Of terminals, in pixels. */
  fontSize: z.number().int().min(9).max(28),
  /** The command for `path:line` links, with `{file}`, `{line}` and `{column}`. Empty: find one. */
  editor: z.string().max(1000),
  /** `serve`: a background engine takes over. `leave`: peers run with no engine. `sleep`: they end. */
  onQuit: z.enum(['serve', 'leave', 'sleep']),
  /** The binary of each runtime, by its id. Where none is given, the login shell's PATH decides. */
  binaries: z.record(z.string(), z.string().max(4096)),
})
export type Settings = z.infer<typeof Settings>

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  fontSize: 13,
  editor: '',
  onQuit: 'serve',
  binaries: {},
}
