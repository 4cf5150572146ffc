import type { PaneSize, SizeRank } from '../pane'
import { Refusal } from '../refusal'
import type { CommandName, Params, Result } from './commands'
import type { EventName, Payload } from './events'
import { type EngineFrame, type Link, MAX_INPUT_BYTES, type PaneFrame } from './frames'

export interface PaneWatch {
  /** Call when bytes have been parsed, not when they arrive: the engine paces itself by this. */
  acknowledge(bytes: number): void
  claimSize(size: PaneSize, rank: SizeRank): Promise<void>
  close(): void
}

interface PendingCall {
  resolve(value: unknown): void
  reject(error: Refusal): void
}

const gone = (): Refusal =>
  new Refusal(
    'no-engine',
    'The engine ended before it answered. Once it is back, check what was done.',
  )

/** Typed calls, events and pane streams over one link. It ends with its link. */
export class Client {
  readonly closed: Promise<void>
  readonly #link: Link
  readonly #calls = new Map<number, PendingCall>()
  readonly #watches = new Map<number, (frame: PaneFrame) => void>()
  readonly #listeners = new Map<string, Set<(payload: unknown) => void>>()
  #nextId = 1
  #open = true

  constructor(link: Link) {
    this.#link = link
    this.closed = new Promise((resolve) => {
      link.listen({
        frame: (frame) => this.#receive(frame),
        closed: (refusal) => {
          this.#open = false
          for (const call of this.#calls.values()) call.reject(refusal ?? gone())
          this.#calls.clear()
          resolve()
        },
      })
    })
  }

  /** A call about a peer finds its host by itself. */
  call<N extends CommandName>(name: N, params: Params<N>, host?: string): Promise<Result<N>> {
    if (!this.#open) return Promise.reject(gone())
    const id = this.#nextId++
    return new Promise((resolve, reject) => {
      this.#calls.set(id, { resolve: (value) => resolve(value as Result<N>), reject })
      this.#link.send({ type: 'call', id, name, params, ...(host && { host }) })
    })
  }

  /** Events flow after `fleet.subscribe`. Returns a function that removes the listener. */
  on<N extends EventName>(name: N, listener: (payload: Payload<N>) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set()
    const untyped = (payload: unknown): void => listener(payload as Payload<N>)
    this.#listeners.set(name, listeners.add(untyped))
    return () => listeners.delete(untyped)
  }

  type(peer: string, data: Uint8Array): void {
    for (let start = 0; this.#open && start < data.length; start += MAX_INPUT_BYTES) {
      this.#link.send({ type: 'input', peer, data: data.slice(start, start + MAX_INPUT_BYTES) })
    }
  }

  watch(peer: string, history: number, onFrame: (frame: PaneFrame) => void): PaneWatch {
    const watch = this.#nextId++
    this.#watches.set(watch, onFrame)
    // A watch fails only when its peer or the engine is gone, and each of those has its own signal.
    const forget = (): boolean => this.#watches.delete(watch)
    this.call('pane.watch', { watch, peer, history }).catch(forget)
    return {
      acknowledge: (bytes) => {
        if (this.#open) this.#link.send({ type: 'ack', watch, bytes })
      },
      claimSize: (size, rank) => this.call('pane.claimSize', { watch, size, rank }),
      close: () => {
        if (forget()) this.call('pane.unwatch', { watch }).catch(forget)
      },
    }
  }

  close(): void {
    this.#link.close()
  }

  #receive(frame: EngineFrame): void {
    if (frame.type === 'event') {
      for (const listener of this.#listeners.get(frame.name) ?? []) listener(frame.payload)
    } else if (frame.type === 'snapshot' || frame.type === 'output') {
      this.#watches.get(frame.watch)?.(frame)
    } else {
      const call = this.#calls.get(frame.id)
      this.#calls.delete(frame.id)
      if (frame.type === 'result') call?.resolve(frame.value)
      else call?.reject(new Refusal(frame.code, frame.message))
    }
  }
}
