import type { CommandName, Params, Result } from '#shared/protocol/commands'
import type { Sandbox } from '../harness/sandbox'
import type { AppWindow } from '../harness/window'
import type { Counted } from './census'
import type { Random } from './random'

/** Who hosts the engine. Under `serve`, the window is its client. */
export type Host = 'window' | 'serve'

export interface Member {
  id: string
  name: string
  runtime: string
}

/** What a fault is given: the running product, and the means to bring parts of it back. */
export interface Stage {
  readonly sandbox: Sandbox
  readonly host: Host
  readonly peers: readonly Member[]
  /** The window that is open now. After `closeWindow` or `openWindow`, read it again. */
  readonly window: AppWindow
  /** All that ran a moment before the strike. Looking now would let the moment pass. */
  readonly processes: readonly Counted[]
  /** Under the host `window`, this is the window's main process. */
  enginePid(): number
  /** One command as the owner, on a connection of its own. */
  call<N extends CommandName>(name: N, params: Params<N>): Promise<Result<N>>
  closeWindow(how: 'quit' | 'kill'): Promise<void>
  /** Returns once the new window has an engine that answers. */
  openWindow(): Promise<void>
  /** Playwright gives up on a page that has crashed. This puts the reloaded one in `window`. */
  findPage(): Promise<void>
}

/** How the app and `muster serve` are started, each time. The wishes of all faults add up. */
export interface Launch {
  /** Added to the sandbox's environment. Peers inherit it unless the product drops it. */
  env?: Record<string, string>
  /** Words before the program, such as `prlimit --fsize=1`. They must end in an `exec`. */
  prefix?: string[]
}

/** A fault that is in force. Every peer but its victims must make progress before it is healed. */
export interface Blow {
  /** For the fault's line in the report, such as `SIGKILL to ada's tmux server`. */
  what: string
  /** The names of the peers that it ends. They must come back; all others must keep their pid. */
  victims?: string[]
  /**
   * Lifts the fault, and does only what a user would have to do, such as opening the window again.
   * The checks follow, and wait for the product to do the rest.
   */
  heal(): Promise<void>
}

/**
 * One kind of fault. The runner starts sends, requests and decisions, and calls `strike` in their
 * midst. It repeats any call that fails or hangs, and holds the product only to what it answered.
 * To fail a round for a reason of its own, a fault throws a `Broken` from `strike` or `heal`.
 */
export interface Fault {
  /** Its name in `--only` and in the tally. */
  kind: string
  /** The hosts under which it makes sense. By default, both. */
  hosts?: Host[]
  /** Why this machine cannot have the fault, if so. The run says that, and leaves it out. */
  unavailable?(): string | null
  /** Called for each new sandbox, before anything runs in it. Its effects stay for all rounds. */
  prepare?(sandbox: Sandbox): Promise<Launch> | Launch
  /** Takes every choice from `random`, so that the seed fixes it. Keep it to a second or two. */
  strike(stage: Stage, random: Random): Promise<Blow>
}

/** A promise of the product that did not hold. */
export class Broken extends Error {
  constructor(
    readonly invariant: string,
    evidence: string,
  ) {
    super(evidence)
  }
}
