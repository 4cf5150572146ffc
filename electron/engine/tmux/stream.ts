import type { ControlClient, Listener, Replies } from './control-client'
import { buildSnapshot, captureCommands, type Snapshot } from './snapshot'

export interface StreamSink {
  snapshot(snapshot: Snapshot): void
  output(bytes: Buffer): void
}

interface StreamParts {
  attach(listener: Listener): Promise<ControlClient>
  detach(client: ControlClient): Promise<void>
  /** Settles once the sizes that have been asked for are in effect. */
  sized(): Promise<void>
}

/** A pane that has just been hidden is often shown again, as after a look at one peer. */
export const STREAM_LINGER_MS = 60_000

/** A client that was killed comes back after this, which also paces retries on a dying server. */
const REATTACH_MS = 250

const ignore = (): void => {}

/**
 * A pane's output, exactly: a snapshot, then every byte after it, none lost and none twice.
 *
 * Pausing drops output, so every way back (showing the pane, a pause by tmux, a resize, a lost
 * client) is the same resync. Its commands run as one line, and output is dropped until the last
 * reply. A pane that nobody has looked at for a while has no client.
 */
export class PaneStream {
  readonly #pane: string
  readonly #parts: StreamParts
  #client: Promise<ControlClient> | null = null
  #wanted: { sink: StreamSink; history: number } | null = null
  #phase: 'paused' | 'syncing' | 'synced' | 'flowing' = 'paused'
  #linger: NodeJS.Timeout | undefined

  constructor(pane: string, parts: StreamParts) {
    this.#pane = pane
    this.#parts = parts
  }

  /** Starts, or starts over, with a fresh snapshot. */
  flow(sink: StreamSink, history: number): void {
    clearTimeout(this.#linger)
    this.#wanted = { sink, history }
    this.#resync()
  }

  pause(): void {
    this.#wanted = null
    if (this.#phase === 'syncing') return
    this.#phase = 'paused'
    this.#client?.then((client) => client.send([this.#flowCommand('pause')], ignore), ignore)
    clearTimeout(this.#linger)
    this.#linger = setTimeout(() => this.#detach(), STREAM_LINGER_MS).unref()
  }

  /** The client is left to its maker to close. */
  close(): void {
    clearTimeout(this.#linger)
    this.#wanted = null
    this.#client = null
  }

  #detach(): void {
    this.#client?.then(this.#parts.detach, ignore)
    this.#client = null
  }

  #flowCommand(action: 'pause' | 'continue'): string[] {
    return ['refresh-client', '-A', `${this.#pane}:${action}`]
  }

  /** One that is under way serves: tmux reports in order, so its captures follow all that was heard. */
  #resync(): void {
    if (!this.#wanted || this.#phase === 'syncing') return
    this.#phase = 'syncing'
    const capture = async (client: ControlClient): Promise<void> => {
      // A view asks for its size as it opens, and a snapshot from before that is wasted.
      await this.#parts.sized()
      const history = this.#wanted?.history ?? 0
      const captures = captureCommands(this.#pane, history)
      const commands = [this.#flowCommand('pause'), ...captures, this.#flowCommand('continue')]
      client.send(commands, (result) => {
        if (result instanceof Error) this.#retry()
        else this.#synced(result.slice(1), history)
      })
    }
    this.#connect().then(capture, () => this.#retry())
  }

  #synced(captures: Replies, history: number): void {
    this.#phase = 'synced'
    if (!this.#wanted) this.pause()
    else if (this.#wanted.history > history) this.#resync()
    else this.#wanted.sink.snapshot(buildSnapshot(captures))
  }

  #retry(): void {
    this.#phase = 'paused'
    setTimeout(() => this.#phase === 'paused' && this.#resync(), REATTACH_MS).unref()
  }

  #connect(): Promise<ControlClient> {
    if (this.#client) return this.#client
    const client = this.#parts.attach({
      output: (pane, bytes) => pane === this.#pane && this.#output(bytes),
      notification: (name) => (name === '%pause' || name === '%layout-change') && this.#resync(),
    })
    const lost = (): void => {
      if (this.#client !== client) return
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
