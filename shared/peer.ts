import { z } from 'zod'
import { LibraryItem, MAX_ITEMS } from './library-item'
import { Limit } from './limit'
import { Nature, Powers, RouterOptions, RouterReport } from './router'
import { Bindings, Tier } from './tier'
import { PeerUsage } from './usage'
import { AbsolutePath, FlagValue, Name, word } from './words'
import { Overlap } from './worktree'

/** The machine that the engine itself runs on. */
export const LOCAL_HOST = 'local'

/** The sender and recipient name of the person who runs the fleet. */
export const OWNER = 'owner'

/** The sender of the mail that Muster writes itself. */
export const MUSTER = 'muster'

export const MAX_DESCRIPTION = 450

const RESERVED_NAMES: readonly string[] = [OWNER, MUSTER]

export const PeerId = z.string().regex(/^p_[0-9a-f]{12}$/, 'not a peer id')

export const PeerName = Name.refine(
  (name) => !RESERVED_NAMES.includes(name),
  '"owner" and "muster" are reserved',
)

export const RoleName = Name.refine((name) => name !== 'all', '"all" is reserved')

/** The boot dialogs that grant something, and whether the owner lets Muster say yes to each. */
export const Trust = z.object({ folder: z.boolean(), mcp: z.boolean(), imports: z.boolean() })
export type Trust = z.infer<typeof Trust>

export const ReviewSetup = z.object({
  effort: z.enum(['normal', 'deep']),
  /** The model family that reviews, against the peer's own. */
  family: z.enum(['other', 'same']),
})
export type ReviewSetup = z.infer<typeof ReviewSetup>

export const PeerConfig = z.object({
  name: PeerName,
  description: word(MAX_DESCRIPTION),
  runtime: z.string(),
  cwd: AbsolutePath,
  approval: z.enum(['gated', 'yolo']),
  /** Who answers when a yolo peer's runtime stops at a command that it finds dangerous. */
  breakers: z.enum(['ask', 'allow']),
  trust: Trust,
  model: FlagValue.nullable(),
  effort: FlagValue.nullable(),
  /** Where its model and effort were taken from. `sweep` also makes it read-only. */
  tier: Tier.nullable(),
  /** The tiers as they were when it was set up, which its subagents run on. */
  bindings: Bindings,
  /** `native` is the runtime's own subagents, and `tiers` adds one for each tier. */
  delegation: z.enum(['native', 'tiers', 'off']),
  /** Set if it may ask for reviews of its work, and is told how. */
  review: ReviewSetup.nullable(),
  /** Whether the runtime loads the user's own instruction files, beside the project's. */
  globalInstructions: z.boolean(),
  /** Its copies of the library's hooks and subagents that it has opted into. */
  items: z.array(LibraryItem).max(MAX_ITEMS),
  disallowedTools: z.array(FlagValue).max(200),
  /** Folders beside its own that a sandboxed peer writes to unasked. */
  writableRoots: z.array(AbsolutePath).max(100),
  /** `inline` keeps the conversation in the terminal's scrollback. */
  display: z.enum(['inline', 'fullscreen']),
  /** Whether its composed prompt is added to the runtime's own, takes its place, or is not given. */
  promptMode: z.enum(['append', 'replace', 'none']),
  /** The prompt files that are switched off for it, each as `scope/name`. */
  promptOff: z.array(word(4096)).max(1000),
  /** Files outside its folder that the owner lets the folder's prompt files link to. */
  promptLinks: z.array(AbsolutePath).max(1000),
  /** Tags, by which mail reaches it as `@ROLE`. */
  roles: z.array(RoleName).max(20),
  /** The peers that it may clear or compact. */
  mayControl: z.array(PeerId).max(500),
  /** Whether a program gets a line pasted when mail comes for it. */
  mailNotice: z.boolean(),
  /**
   * `on-demand` sleeps when idle and wakes into its session. `ephemeral` takes each message in a
   * fresh session and then sleeps. `always-on` starts with the engine and is never put to sleep.
   */
  presence: z.enum(['on-demand', 'ephemeral', 'always-on']),
  /** A second runtime, which takes a message that the first is limited from beginning. */
  failover: z.string().nullable(),
  /** Who is behind a router's mail. It does not start while that is unknown. */
  nature: Nature.nullable(),
  /** What a router may do beyond its own mail, and the most that its devices may. */
  powers: Powers,
  /** The owner's own program, which runs in the place of a built-in router. */
  binary: word(4096).min(1).nullable(),
  options: RouterOptions,
  /** For a runtime without a binary, the program; otherwise arguments that go last. */
  args: z.array(word(100_000)).max(1000),
})
export type PeerConfig = z.infer<typeof PeerConfig>

/** The settings that mean something only to the runtime that they were made for. */
export const RuntimeSettings = PeerConfig.pick({
  runtime: true,
  model: true,
  effort: true,
  args: true,
  breakers: true,
  writableRoots: true,
  display: true,
}).extend({ bindings: Bindings.default({}) })
export type RuntimeSettings = z.infer<typeof RuntimeSettings>

export const DEFAULT_CONFIG: Omit<PeerConfig, 'name' | 'runtime' | 'cwd'> = {
  description: '',
  approval: 'gated',
  breakers: 'ask',
  trust: { folder: false, mcp: false, imports: false },
  model: null,
  effort: null,
  tier: null,
  bindings: {},
  delegation: 'native',
  review: null,
  globalInstructions: true,
  items: [],
  disallowedTools: [],
  writableRoots: [],
  display: 'inline',
  promptMode: 'append',
  promptOff: [],
  promptLinks: [],
  roles: [],
  mayControl: [],
  mailNotice: false,
  presence: 'on-demand',
  failover: null,
  nature: null,
  powers: [],
  binary: null,
  options: {},
  args: [],
}

export const Activity = z.enum(['working', 'idle', 'needs-you', 'limited', 'unknown'])
export type Activity = z.infer<typeof Activity>

const running = {
  pid: z.number().nullable(),
  activity: Activity,
  /** What the activity is about, such as the title of the dialog that waits in the pane. */
  detail: z.string().nullable(),
}

export const PeerStatus = z.discriminatedUnion('state', [
  z.object({ state: z.literal('asleep') }),
  z.object({ state: z.literal('starting'), ...running }),
  z.object({ state: z.literal('live'), ...running }),
  z.object({ state: z.literal('stopped') }),
  z.object({ state: z.literal('failed'), reason: z.string() }),
])
export type PeerStatus = z.infer<typeof PeerStatus>
export type RunningStatus = Extract<PeerStatus, { activity: Activity }>

/** How a process ended. Both `status` and `signal` are null when tmux went down with it. */
export const Exit = z.object({
  at: z.number(),
  status: z.number().nullable(),
  signal: z.string().nullable(),
})
export type Exit = z.infer<typeof Exit>

export const Repository = z.object({
  /** The main checkout, which a linked worktree shares with it. */
  root: z.string(),
  /** The branch, or the short commit id when HEAD is detached. */
  branch: z.string(),
})
export type Repository = z.infer<typeof Repository>

export const Peer = PeerConfig.extend({
  id: PeerId,
  /** `HOST/NAME` if it is on another machine. */
  name: z.string(),
  host: z.string(),
  /** Its host is offline, so this is how it last was. */
  stale: z.boolean(),
  status: PeerStatus,
  /** When the state or the activity last changed. Every time is in epoch milliseconds. */
  since: z.number(),
  sessionId: z.string().nullable(),
  lastExit: Exit.nullable(),
  /** The values may be secrets, so they never leave the engine. */
  envNames: z.array(z.string()),
  /** How it acts unasked, as it runs now or else would start: `yolo`, or a mode chosen in its pane. */
  leniency: z.string().nullable(),
  /** Its settings changed after it started, and apply from the next start. */
  restartNeeded: z.boolean(),
  prompt: z.object({
    /** It runs on an older prompt than it would get now. */
    drifted: z.boolean(),
    /** Why its prompt cannot be composed, and so why it could not start. */
    problem: z.string().nullable(),
  }),
  /** What a reload that has been asked for waits for, such as `its turn to end`. */
  reloadWaitsFor: z.string().nullable(),
  /** How an imported peer's `launch.env` stands to what the owner accepted. Null if it has none. */
  launchEnv: z.enum(['new', 'accepted', 'changed', 'unreadable']).nullable(),
  repository: Repository.nullable(),
  overlaps: z.array(Overlap),
  /** What a router that runs has said of itself. */
  report: RouterReport.nullable(),
  /** The address of the seat that it fills on the Desk. */
  seat: z.string().nullable(),
  /** The start of the latest prompt. */
  task: z.string().nullable(),
  /** The start of the latest reply. */
  lastMessage: z.string().nullable(),
  /** Replies since the owner last looked. */
  unread: z.number(),
  /** Messages not yet delivered, and why the first of them waits. */
  mail: z.object({ waiting: z.number(), reason: z.string().nullable() }),
  /** It outlasts the peer's process while its reset time is to come. */
  limit: Limit.nullable(),
  /** The runtime that it has failed over from, and will go back to. */
  failedOverFrom: z.string().nullable(),
  /** Its settings for that runtime, which are the ones that an update changes. */
  ownSettings: RuntimeSettings.nullable(),
  /** Null where nothing is known of it. */
  usage: PeerUsage.nullable(),
  pinned: z.boolean(),
  muted: z.boolean(),
  position: z.number(),
})
export type Peer = z.infer<typeof Peer>

export function isRunning(status: PeerStatus): status is RunningStatus {
  return status.state === 'starting' || status.state === 'live'
}

/** Why it failed, or what it says of how it runs. */
export function detailOf(status: PeerStatus): string | null {
  return status.state === 'failed' ? status.reason : isRunning(status) ? status.detail : null
}

/** To end its process now would cut a turn short. */
export function isMidTurn(status: PeerStatus): boolean {
  return status.state === 'live' && ['working', 'needs-you'].includes(status.activity ?? '')
}

export function activityOf(status: PeerStatus): Activity | null {
  return isRunning(status) ? status.activity : null
}
