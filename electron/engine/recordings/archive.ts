import { EventEmitter } from 'node:events'
import { appendFile, mkdir, open, readdir, rm, stat, truncate } from 'node:fs/promises'
import { join } from 'node:path'
import { PeerId } from '#shared/peer'
import { Serial } from '#shared/serial'
import { Alarm } from '#shared/time/alarm'
import { type Caps, overCaps, type Segment } from './caps'

const FILE_NAME = /^([1-9]\d*)\.rec$/

/** The files of all recordings, kept within the caps. Changes to them run one at a time. */
export class Archive extends EventEmitter<{ enforced: [] }> {
  readonly #root: string
  readonly #caps: () => Caps
  readonly #serial = new Serial()
  /** Oldest first. */
  #segments: Segment[] = []
  readonly #dropped = new WeakSet<Segment>()
  /** What may yet be written before any cap on size can be passed. */
  #room = 0
  readonly #expiry = new Alarm(() => this.enforce().catch(console.error))

  constructor(root: string, caps: () => Caps) {
    super()
    this.#root = root
    this.#caps = caps
  }

  /**
   * Finds what earlier engines have left. It comes before all else. Gives the time of their last
   * write, or 0.
   */
  load(): Promise<number> {
    return this.#serial.run(async () => {
      let lastWrite = 0
      for (const peer of await namesIn(this.#root)) {
        if (!PeerId.safeParse(peer).success) continue
        for (const name of await namesIn(join(this.#root, peer))) {
          const start = Number(FILE_NAME.exec(name)?.[1])
          const stats = start ? await stat(join(this.#root, peer, name)).catch(() => null) : null
          if (!stats?.isFile()) continue
          this.#segments.push({ peer, start, bytes: stats.size })
          lastWrite = Math.max(lastWrite, Math.ceil(stats.mtimeMs))
        }
      }
      this.#segments.sort((a, b) => a.start - b.start)
      await this.#sweep()
      return lastWrite
    })
  }

  /** Oldest first. */
  segmentsOf(peer: string): Promise<Segment[]> {
    return this.#serial.run(() => this.#segments.filter((segment) => segment.peer === peer))
  }

  holds(segment: Segment): boolean {
    return !this.#dropped.has(segment)
  }

  create(peer: string, at: number): Promise<Segment> {
    return this.#serial.run(async () => {
      await mkdir(join(this.#root, peer), { recursive: true, mode: 0o700 })
      const latest = this.#segments.findLast((segment) => segment.peer === peer)
      const segment = { peer, start: Math.max(at, (latest?.start ?? 0) + 1), bytes: 0 }
      const before = this.#segments.findLastIndex(({ start }) => start <= segment.start)
      this.#segments.splice(before + 1, 0, segment)
      this.#setExpiry()
      return segment
    })
  }

  append(segment: Segment, bytes: Uint8Array): Promise<void> {
    return this.#serial.run(async () => {
      if (!this.holds(segment)) return
      segment.bytes += bytes.length
      this.#room -= bytes.length
      // Room is made first, so that the caps hold at every moment.
      if (this.#room < 0) await this.#sweep()
      if (this.holds(segment)) await appendFile(this.#path(segment), bytes, { mode: 0o600 })
    })
  }

  shorten(segment: Segment, bytes: number): Promise<void> {
    return this.#serial.run(async () => {
      if (!this.holds(segment) || bytes === segment.bytes) return
      await truncate(this.#path(segment), bytes)
      segment.bytes = bytes
    })
  }

  /** Empty if the segment is gone. */
  async read(segment: Omit<Segment, 'bytes'>, offset: number, length: number): Promise<Buffer> {
    const file = await open(this.#path(segment)).catch(() => null)
    if (!file) return Buffer.alloc(0)
    try {
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, offset)
      return buffer.subarray(0, bytesRead)
    } finally {
      await file.close()
    }
  }

  /** For when the caps have changed, or time has passed. */
  async enforce(): Promise<void> {
    await this.#serial.run(() => this.#sweep())
    this.emit('enforced')
  }

  forget(peer: string): Promise<void> {
    return this.#serial.run(async () => {
      await this.#drop(this.#segments.filter((segment) => segment.peer === peer))
      await rm(join(this.#root, peer), { recursive: true, force: true })
    })
  }

  close(): Promise<void> {
    return this.#serial.run(() => this.#expiry.set(null))
  }

  async #sweep(): Promise<void> {
    const caps = this.#caps()
    await this.#drop(overCaps(this.#segments, caps, Date.now()))
    const ofPeer = new Map<string, number>()
    for (const { peer, bytes } of this.#segments) ofPeer.set(peer, (ofPeer.get(peer) ?? 0) + bytes)
    const sizes = [...ofPeer.values()]
    const total = sizes.reduce((sum, bytes) => sum + bytes, 0)
    this.#room = Math.min(caps.totalBytes - total, caps.peerBytes - Math.max(0, ...sizes))
    this.#setExpiry()
  }

  async #drop(segments: Segment[]): Promise<void> {
    for (const segment of segments) this.#dropped.add(segment)
    this.#segments = this.#segments.filter((segment) => this.holds(segment))
    for (const segment of segments) await rm(this.#path(segment), { force: true })
  }

  #setExpiry(): void {
    const [oldest] = this.#segments
    this.#expiry.set(oldest ? oldest.start + this.#caps().ageMs : null)
  }

  #path({ peer, start }: Omit<Segment, 'bytes'>): string {
    return join(this.#root, peer, `${start}.rec`)
  }
}

function namesIn(dir: string): Promise<string[]> {
  return readdir(dir).catch(() => [])
}
