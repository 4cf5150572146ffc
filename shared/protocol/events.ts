import { z } from 'zod'
import { Approval } from '../approval'
import { Host } from '../host'
import { Peer } from '../peer'
import { Rule } from '../rule'
import { Runtime } from '../runtime'
import { Settings } from '../settings'
import { activityEvents } from './activity'
import { None, OnePeer } from './declare'
import { deskEvents } from './desk'
import { historyEvents } from './history'
import { hostEvents } from './hosts'
import { mailEvents } from './mail'
import { presetEvents } from './presets'
import { reviewEvents } from './review'
import { routerEvents } from './routers'
import { storeEvents } from './store'
import { usageEvents } from './usage'
import { worktreeEvents } from './worktrees'

export const EngineInfo = z.object({
  version: z.string(),
  /** Differs between two builds of one version. */
  build: z.string(),
  pid: z.number(),
  /** `background` is the engine that a quitting window leaves behind. */
  host: z.enum(['window', 'serve', 'background']),
  home: z.string(),
  /** The user's home folder, for writing paths with `~`. */
  userHome: z.string(),
  runtimes: z.array(Runtime),
})
export type EngineInfo = z.infer<typeof EngineInfo>

/** Something that the owner should know and did not ask about, such as a damaged file. */
export const Notice = z.object({
  text: z.string(),
  at: z.number(),
  /** The id of the one that it is about. */
  peer: z.string().optional(),
})
export type Notice = z.infer<typeof Notice>

export const events = {
  'fleet.reset': z.object({
    engine: EngineInfo,
    settings: Settings,
    peers: z.array(Peer),
    /** All that wait, and the latest that do not. */
    approvals: z.array(Approval),
    hosts: z.array(Host).optional(),
  }),
  'peer.changed': Peer,
  'peer.removed': OnePeer,
  'approval.changed': Approval,
  /** All of them, oldest first. */
  'rules.changed': z.array(Rule),
  /** A file of some prompt or of the library, or something else that prompts are made from. */
  'prompts.changed': None,
  'settings.changed': Settings,
  /** Follows `fleet.reset` once tmux has been looked for. Null if there is none to use. */
  'tmux.found': z.object({ version: z.string().nullable() }),
  /** The recent ones also follow each `fleet.reset`. A window skips those that it has shown. */
  notice: Notice,
  ...mailEvents,
  ...usageEvents,
  ...historyEvents,
  ...activityEvents,
  ...storeEvents,
  ...presetEvents,
  ...reviewEvents,
  ...worktreeEvents,
  ...deskEvents,
  ...routerEvents,
  ...hostEvents,
} as const

export type EventName = keyof typeof events
export type Payload<N extends EventName> = z.infer<(typeof events)[N]>
