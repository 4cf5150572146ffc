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
  /** An agent sleeps after this many minutes with no turn. At 0 it never does. */
  sleepAfter: z.number().min(0).max(525_600),
  /** How many agents may be starting at once. */
  maxStarting: z.number().int().min(1).max(100),
  /** Two parties that pass this many replies to and fro within five minutes are held. At 0, never. */
  pingPongLimit: z.number().int().min(0).max(10_000),
  /** What the whole fleet may use in a day, in tokens and in US dollars. At 0 there is no limit. */
  budgetTokens: z.number().int().min(0),
  budgetDollars: z.number().min(0),
  /** Whether terminals are recorded for replay. */
  record: z.boolean(),
  /** The oldest recordings go once a peer's, or all, take this many megabytes, or are this old. */
  recordingPeerMb: z.number().min(1).max(100_000),
  recordingTotalMb: z.number().min(1).max(1_000_000),
  recordingDays: z.number().int().min(1).max(3650),
  notifications: z.boolean(),
  /** Whether closing the window leaves Muster in the tray, where there is one. */
  keepInTray: z.boolean(),
  /** The folders that this machine offers a console for peers, by name. */
  workspaces: z.record(z.string(), z.string().max(4096)),
  /** Whether each workspace's `.agent/tmp/` is kept small: how often, and by what age and size. */
  cleanTmp: z.boolean(),
  cleanTmpHours: z.number().min(0.01).max(8760),
  cleanTmpDays: z.number().min(0).max(3650),
  cleanTmpMb: z.number().min(0).max(1_000_000),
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
  sleepAfter: 60,
  maxStarting: 4,
  pingPongLimit: 20,
  budgetTokens: 0,
  budgetDollars: 0,
  record: true,
  recordingPeerMb: 100,
  recordingTotalMb: 1000,
  recordingDays: 14,
  notifications: true,
  keepInTray: true,
  workspaces: {},
  cleanTmp: false,
  cleanTmpHours: 6,
  cleanTmpDays: 7,
  cleanTmpMb: 512,
  binaries: {},
}
