import type { Ask, Decision } from '#shared/approval'
import type { LaunchSettings } from '#shared/iapeer'
import type { Limit } from '#shared/limit'
import type { Activity, PeerConfig, Trust } from '#shared/peer'
import type { Control, Runtime } from '#shared/runtime'
import type { Binding, Bindings } from '#shared/tier'
import type { Courier } from './courier'
import type { Transcripts } from './transcripts'

export type Environment = Readonly<Record<string, string>>

/**
 * All that the engine knows of a runtime. A launch goes `plan`, the pane starts, `connect`; after
 * an engine restart only `connect` runs, so whatever it needs lives in the launch's folder.
 */
export interface Adapter {
  readonly runtime: Runtime
  /** Absent for a router, and where the peer's `args` are the program. */
  readonly binary?: AgentBinary
  /** What a new peer of this runtime has, unless the owner says otherwise. */
  defaults?(given: Partial<PeerConfig>): Partial<PeerConfig>
  /** Absent where the runtime asks for nothing. */
  readonly ruleLimits?: RuleLimits
  /** Absent where the runtime keeps no conversation. */
  readonly transcripts?: Transcripts
  /** The built-in model and effort of each tier. One that is absent is left to the runtime. */
  readonly tiers?: Bindings
  /** Absent where the runtime cannot run headless and read-only. */
  readonly reviewer?: HeadlessReviewer
  /** Absent where nothing can come between the process starting and its being ready. */
  readBootScreen?(screen: string): BootScreen
  /** The dialog that has the keys, if any. Never one that the conversation merely quotes. */
  readDialog?(screen: string): ScreenDialog | null
  /** Throws a `Refusal` for settings, or a conversation to adopt, that cannot work. */
  check(config: PeerConfig, resume: string | null): void
  /** The same, for settings that cannot work with this environment and the files that it names. */
  checkSurroundings?(config: PeerConfig, env: Environment): void
  /** The settings that a flag of its command line stands for, or null if it stands for none. */
  settingsFromFlag?(flag: string, value: string): Partial<LaunchSettings> | null
  /** The instruction files that the runtime loads by itself, such as CLAUDE.md. Only those that exist. */
  ownInstructions?(config: PeerConfig, env: Environment): string[]
  /** What `plan` would run, with no effect. A value that only `plan` can make is in angle brackets. */
  preview(launch: LaunchFacts): Program & { services?: Record<string, string[]> }
  plan(launch: LaunchContext): Promise<Program>
  connect(context: SessionContext): Session
  /** A better account of an exit than its status and last lines, where the screen gives one. */
  explainExit?(screen: string, conversation: Conversation | null): string | null
}

export interface AgentBinary {
  readonly name: string
  /** The variable that overrides both the setting and the PATH. */
  readonly variable: string
  readonly testedVersion: string
  /** Where its installers put it, relative to the user's home. Tried after the PATH. */
  readonly homeFolders: readonly string[]
  /** Matches the variables by which a running agent marks its children. No peer inherits them. */
  readonly sessionVariables: RegExp
  /** Matches those that do what a refused flag does to gating. No `launch.env` sets them. */
  readonly ungatingVariables?: RegExp
  /** `run` gives the binary's standard output, whatever its exit status. */
  inspect(
    run: (...args: string[]) => Promise<string>,
    probe: Probe,
  ): Promise<{ version: string | null; loggedIn: boolean | null }>
}

export interface Probe {
  /** The environment that the binary runs in. */
  readonly env: Partial<Environment>
  /** Runs the binary, and gives its standard error. */
  errorsOf(...args: string[]): Promise<string>
}

/** What the owner's rules must know of a runtime, so as not to allow more than they say. */
export interface RuleLimits {
  /** Finds the name of a settings file or folder in a path or a text, whichever folder holds it. */
  readonly settingsNames: RegExp
  /** Where the user's and the machine's settings are, which may be under any name. */
  settingsPlaces(home: string, env: Partial<Environment>): string[]
  /** Tools that run any command or write any file. No rule allows one by its name. */
  readonly broadTools: readonly string[]
  /** The `details` that widen nothing. Any other leaves the request to the owner. */
  readonly harmlessDetails?: RegExp
}

/** Runs once, with a packet on its standard input, and can change nothing. */
export interface HeadlessReviewer {
  readonly family: string
  /** Matches the names of that family's models, as any runtime spells them. */
  readonly models: RegExp
  /** The arguments of the binary, which `run` runs. It may read `folder`. */
  command(
    job: Binding & { folder: string },
    run: (...args: string[]) => Promise<string>,
  ): Promise<Program>
  /** The model and the effort are there if the binary states what it sent. */
  read(printed: { stdout: string; stderr: string }): Partial<Binding> & {
    findings: string
    failure?: string
  }
}

export interface Conversation {
  /** The runtime's own id. */
  id: string
  /** It holds something worth resuming, so starting without it would be a loss. */
  used: boolean
  /** Where the runtime keeps it, if in a file of its own. */
  transcript: string | null
}

export interface Program {
  argv: string[]
  /** Added to the peer's environment. Secrets go here, never in `argv`. */
  env: Record<string, string>
}

export interface LaunchPrompt {
  text: string
  /** The text without the date and the known peers, which change by themselves. */
  essence: string
  /** The sections that hold those two. */
  generated: string
}

export interface LaunchFacts {
  config: PeerConfig
  /** The path of the runtime's binary, or of the peer's program. */
  executable: string
  /** Of a router that is built in, what runs it. Null if `executable` is the owner's own. */
  builtIn: Program | null
  /** The peer's environment, before a program's own is added. */
  env: Environment
  /** What to resume. Null starts a new one. */
  conversation: Conversation | null
  /** The composed prompt, and a file in `dir` that holds its text. */
  prompt: LaunchPrompt & { file: string }
  /** A private folder that lasts as long as this launch. */
  dir: string
  /** A private folder that lasts as long as the peer. It may not exist yet. */
  stateDir: string
  /** How a hook reaches `Session.serveHook`: HTTP on this Unix socket, with this bearer token. */
  hooks: { socket: string; url: string; token: string }
  /** The stdio MCP server with the mail tools, which needs no variable. No call to it may ask. */
  mailServer: { name: string; argv: string[] }
  /** The folder of the files that mail brings it, which it may read unasked. It may not exist yet. */
  attachments: string
  /** The path of a program on the peer's PATH. Throws a `Refusal` if it is not there. */
  require(program: string): string
  /** Where a service may listen. A path in `dir` could be too long for a Unix socket. */
  serviceSocket: string
}

export interface LaunchContext extends LaunchFacts {
  /** Starts a server that the pane's program talks to. tmux owns it, so it outlives the engine. */
  startService(name: string, program: Program): Promise<void>
}

export type BootScreen =
  | { type: 'loading' }
  /** Its prompt is drawn. The peer is ready once the session has connected too. */
  | { type: 'prompt' }
  | { type: 'hopeless'; reason: string }
  /** It waits for a key, whether or not `readDialog` can tell which. */
  | { type: 'dialog'; title: string }

/** The one next key towards an answer. Until the `final` one, a key only moves the cursor. */
export interface DialogKey {
  bytes: string
  final: boolean
}

export interface DialogOption {
  label: string
  key: DialogKey
}

export type DialogPurpose =
  | { type: 'unknown' }
  /** Only the owner opens it. */
  | { type: 'menu' }
  /** An offer, which `cancel` declines. */
  | { type: 'upsell' }
  /** It asks whether to carry out the session's plan, which this option does. */
  | { type: 'plan'; option: string }
  /** At boot, this option may be chosen under this trust. */
  | { type: 'grant'; trust: keyof Trust; option: string }

export interface ScreenDialog {
  title: string
  /** Its rows as they are drawn. */
  text: string
  /** What it says, without what changes while it stays: the cursor, the wrapping, a countdown. */
  wording: string
  /** No two labels are alike. */
  options: DialogOption[]
  /** Null where no key is known to back out of it. */
  cancel: DialogKey | null
  /** False while keys would go elsewhere. */
  armed: boolean
  purpose: DialogPurpose
}

export interface Keyboard {
  press(keys: string): Promise<void>
  paste(text: string): Promise<void>
  /**
   * A paste and Enter in one write, so that nothing can open between them. The file `proof` is
   * made in the same step, so it tells a later engine whether the program was given them.
   */
  submit(text: string, proof?: string): Promise<void>
}

export interface PaneAccess {
  /** When the owner last typed or pasted through Muster. */
  readonly lastTypedAt: number
  /** The visible rows, with their SGR sequences. */
  screen(): Promise<string>
  /** Returns a function that removes the listener. */
  onOutput(listener: () => void): () => void
  /** The owner's keys wait until the job ends, so keep it short. */
  withKeyboard<T>(job: (keyboard: Keyboard) => Promise<T>): Promise<T>
}

export interface SessionContext {
  dir: string
  pane: PaneAccess
  /** By the time this returns, what must survive a crash has been stored. */
  report(event: SessionEvent): void
}

export type SessionEvent =
  /** The runtime's channel (hooks, RPC, HTTP) works. */
  | { type: 'connected' }
  | { type: 'activity'; activity: Activity; detail: string | null }
  | { type: 'conversation'; conversation: Conversation }
  /** The runtime's permission mode, which can change in the pane: null while it asks. */
  | { type: 'leniency'; leniency: string | null }
  | { type: 'prompted'; text: string }
  | { type: 'replied'; text: string }
  /** The runtime's own evidence that it took this very message. */
  | { type: 'received'; message: string }
  /** Every request that is open now. One that is no longer listed has been settled elsewhere. */
  | { type: 'asking'; open: OpenAsk[] }
  | LimitReport
  | Meter
  | PaneAnswer

/**
 * What holds the model up now, reported when that changes and again after an engine restart. While
 * there is a limit the activity is `limited`, also between the runtime's own retries.
 */
export type LimitReport =
  /** The model has answered since, or the conversation is another. */
  | { type: 'limit'; limit: null }
  | {
      type: 'limit'
      limit: Limit
      /** The turn is still open, and the runtime will try again by itself. */
      retrying: boolean
      /** The id of the message that began this turn, if the model has said and done nothing in it. */
      unbegun: string | null
    }

/** Figures of the current conversation that the runtime reports live, and not in its transcript. */
export interface Meter {
  type: 'meter'
  /** A running total in US dollars, which under one key only grows. It may be reported again. */
  cost: { key: string; total: number } | null
  contextWindow: number | null
}

/**
 * The runtime's evidence that the answer in force was given in the pane. It comes before the
 * `asking` that drops the key where it can. Later, it corrects the record.
 */
export interface PaneAnswer {
  type: 'answered'
  key: string
  decision: Decision
  /** What the runtime allows unasked from now on because of it. */
  always?: string
}

export interface OpenAsk {
  /** Unique within the launch, and the same after an engine restart. */
  key: string
  askedAt: number
  /** Only `handling` and `expiresAt` may change while it is open. */
  ask: Ask
}

/** For a runtime whose channel carries a plan, while only its screen asks what to do with it. */
export interface Planner {
  /** The Markdown that the latest turn proposed. */
  plan(): string | null
  /** Gives the model the owner's feedback, once that dialog is cancelled. */
  revise(feedback: string): Promise<void>
}

/** The engine's connection to one running peer. Each power is there only if the runtime has it. */
export interface Session {
  readonly controls: Partial<Record<Control, () => Promise<void>>>
  readonly courier?: Courier
  readonly gate?: Gate
  readonly planner?: Planner
  /** What a sleep or a restart would lose though the peer is idle, such as `the draft in its pane`. */
  unsaved?(): Promise<string | null>
  /** Takes what a router has said of itself. */
  hear?(detail: string): void
  /** Answers a hook's request, for as long as it takes. `signal` aborts when the hook goes. */
  serveHook?(path: string, signal: AbortSignal): Promise<string>
  /** Lets go of the peer, which goes on running. */
  close(): void
}

export interface Gate {
  /** Reports `asking` afresh, so that no decision is taken on a request that has just gone. */
  refresh(): Promise<void>
  /** Throws a `Refusal` if the open request cannot take this answer now. Nothing is stored then. */
  check?(key: string, decision: Decision): Promise<void>
  /** Called again after an engine restart for as long as the request stays open. */
  answer(key: string, decision: Decision): Promise<void>
}
