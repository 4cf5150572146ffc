import { EventEmitter } from 'node:events'
import type { Session, SessionEvent } from '#adapters/contract'
import type { Exit } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { PeerRecord } from '../fleet/record'
import type { TmuxPane } from '../tmux/pane'

export interface RunId {
  peer: string
  launch: string
}

/** The engine's hold on one launch of a peer. */
export interface Run extends RunId {
  pane: TmuxPane
  session: Session
  /** Aborted when the engine lets go. */
  holding: AbortController
}

export type EndCause =
  /** Muster put it to sleep: it was idle for long enough, or as an ephemeral peer had done its turn. */
  | 'idle'
  | 'done'
  /** The owner did. */
  | 'slept'
  | 'stopped'
  /** Another launch follows at once. */
  | 'replaced'
  /** Its program ended on purpose, as after `/exit`. */
  | 'exited'
  /** It died, and will be started again. */
  | 'crashed'
  /** It died or could not start, and is left so. */
  | 'failed'

export interface Ending {
  cause: EndCause
  /** Null where no process ran, or nothing recorded its end. */
  exit: Exit | null
  /** What happened, in a sentence, if it crashed or failed. */
  reason: string | null
}

interface RunEvents {
  /** The first of these come while the session is being made, before `opened`. */
  event: [run: RunId, event: SessionEvent]
  opened: [run: Run]
  /** The peer's processes have ended. An engine that merely closes does not say this. */
  ended: [peer: string, ending: Ending]
}

/** The running peers, and what they report. Features listen here; `Lifecycle` alone writes. */
export class Runs extends EventEmitter<RunEvents> {
  readonly #runs = new Map<string, Run>()

  all(): Run[] {
    return [...this.#runs.values()]
  }

  find(peer: string): Run | undefined {
    return this.#runs.get(peer)
  }

  require({ id, config }: PeerRecord): Run {
    const run = this.find(id)
    if (!run) throw new Refusal('conflict', `${config.name} is not running. Start it first.`)
    return run
  }

  add(run: Run): void {
    this.#runs.set(run.peer, run)
    this.emit('opened', run)
  }

  /** Stops listening to the session. The pane is still the caller's to close. */
  release(run: Run): void {
    this.#runs.delete(run.peer)
    run.holding.abort()
    run.session.close()
  }
}
