import type { ControlClient } from './control-client'
import type { ControlListener } from './parser'
import { buildSnapshot, captureCommands, type Snapshot } from './snapshot'

export interface StreamSink {
  snapshot(snapshot: Snapshot): void
  output(bytes: Buffer): void
}

type Attach = (listener: Omit<ControlListener, 'block'>) => Promise<ControlClient>

/** A client that was killed comes back after this, which also paces retries on a dying server. */
const REATTACH_MS = 250

/**
 * A pane's output, exactly: a snapshot, then every byte after it, none lost and none twice.
 *
 * Pausing drops output, so every way back (showing the pane, a pause by tmux, a resize, a lost
 * client) is the same resync. Its commands run as one line, and output is dropped until the last
 * reply. The client attaches on first use, so a pane that nobody looks at has none.
 */
export class PaneStream {
  readonly #pane: string
  readonly #attach: Attach
  #client: Promise<ControlClient> | null = null
  #wanted: { sink: StreamSink; history: number } | null = null
  /** `stale` is a resync under way that must be followed by another. */
  #phase: 'paused' | 'syncing' | 'stale' | 'synced' | 'flowing' = 'paused'

  constructor(pane: string, attach: Attach) {
    this.#pane = pane
    this.#attach = attach
  }

  /** Starts, or starts over, with a fresh snapshot. */
  flow(sink: StreamSink, history: number): void {
    this.#wanted = { sink, history }
    this.#resync()
  }

  pause(): void {
    this.#wanted = null
    if (this.#phase === 'syncing' || this.#phase === 'stale') return
    this.#phase = 'paused'
    this.#client?.then((client) => client.run(this.#flowCommand('pause'))).catch(() => {})
  }

  async close(): Promise<void> {
    this.#wanted = null
    await this.#client?.then((client) => client.close()).catch(() => {})
  }

  #flowCommand(action: 'pause' | 'continue'): string[] {
    return ['refresh-client', '-A', `${this.#pane}:${action}`]
  }

  #resync(): void {
    if (!this.#wanted) return
    if (this.#phase === 'syncing' || this.#phase === 'stale') {
      this.#phase = 'stale'
      return
    }
    this.#phase = 'syncing'
    const captures = captureCommands(this.#pane, this.#wanted.history)
    const commands = [this.#flowCommand('pause'), ...captures, this.#flowCommand('continue')]
    this.#connect().then(
      (client) =>
        client.send(commands, (result) => {
          if (result instanceof Error) this.#retry()
          else this.#synced(buildSnapshot(result.slice(1)))
        }),
      () => this.#retry(),
    )
  }

  #synced(snapshot: Snapshot): void {
    const stale = this.#phase === 'stale'
    this.#phase = 'synced'
    if (!this.#wanted) this.pause()
    else if (stale) this.#resync()
    else this.#wanted.sink.snapshot(snapshot)
  }

  #retry(): void {
    this.#phase = 'paused'
    setTimeout(() => this.#phase === 'paused' && this.#resync(), REATTACH_MS).unref()
  }

  #connect(): Promise<ControlClient> {
    if (this.#client) return this.#client
    const client = this.#attach({
      output: (pane, bytes) => pane === this.#pane && this.#output(bytes),
      notification: (name) => (name === '%pause' || name === '%layout-change') && this.#resync(),
    })
    const lost = (): void => {
      this.#client = null
      if (this.#phase === 'synced' || this.#phase === 'flowing') this.#retry()
    }
    client.then(({ closed }) => closed).then(lost, lost)
    this.#client = client
    return client
  }

  #output(bytes: Buffer): void {
    if (this.#phase === 'synced') {
      this.#phase = 'flowing'
      // A capture leaves out a half-received UTF-8 character, whose tail this would be.
      if (((bytes[0] ?? 0) & 0xc0) === 0x80) this.#resync()
    }
    if (this.#phase === 'flowing') this.#wanted?.sink.output(bytes)
  }
}
