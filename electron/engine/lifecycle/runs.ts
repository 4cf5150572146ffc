import { EventEmitter } from 'node:events'
import type { Session, SessionEvent } from '#adapters/contract'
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

interface RunEvents {
  /** The first of these come while the session is being made, before `opened`. */
  event: [run: RunId, event: SessionEvent]
  opened: [run: Run]
  /** The peer's processes have ended. An engine that merely closes does not say this. */
  ended: [peer: string]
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
