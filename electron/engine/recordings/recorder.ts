import { type FSWatcher, watch } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Serial } from '#shared/serial'
import type { RunId } from '../lifecycle/runs'
import type { Snapshot } from '../tmux/snapshot'
import { FIRST_SIZE_FILE, LOG_FILE, readSize, SIZE_FILE } from '../tmux/spawn'
import type { Archive } from './archive'
import { type News, PaneLog } from './pane-log'
import { Tape } from './tape'

/** Output is taken this long after it begins, which is also how finely it is timed. */
const READ_MS = 50
const FLUSH_MS = 1000
const FLUSH_BYTES = 256 * 1024
/** The time that output takes from tmux into the log. */
const SETTLE_MS = 25
/** How long a keyframe that is needed waits for the pane to be quiet. */
const PATIENCE_MS = 500
/** A frozen tmux must not hold up the rest. */
const SNAPSHOT_TIMEOUT_MS = 2000
/** Age drops whole segments, so none takes in output for much longer than this. */
const SEGMENT_MS = 10 * 60_000

export interface RecorderParts extends RunId {
  archive: Archive
  /** The launch's folder. */
  dir: string
  /** When recording was last turned on. Nothing from before is taken. */
  since: number
  /** Whether the pane ran before this engine did. */
  inherited: boolean
  segmentBytes(): number
  /** Null while the pane is out of reach. */
  snapshot(): Promise<Snapshot> | null
  failed(error: unknown): void
}

/**
 * Copies one launch's output from its pane's log, as bytes and in batches, and starts a segment
 * with a keyframe now and then. It wakes only when the log or the size changes.
 *
 * tmux cannot say where in the log a snapshot belongs. So a keyframe waits for a quiet moment, when
 * its place is the end of the log. One that cannot wait is marked, and followed by one that can.
 */
export class Recorder {
  readonly #parts: RecorderParts
  readonly #tape: Tape
  readonly #serial = new Serial()
  #watcher: FSWatcher | undefined
  #readTimer: NodeJS.Timeout | undefined
  #flushTimer: NodeJS.Timeout | undefined
  /** Since when the recorded output has not led to the pane's screen. */
  #astraySince: number | null = null
  #keyframeWanted = false
  #resized = true
  #stopped = false

  constructor(parts: RecorderParts) {
    this.#parts = parts
    this.#tape = new Tape(parts.archive, parts)
    try {
      this.#watcher = watch(parts.dir, (_, name) => {
        this.#resized ||= name === SIZE_FILE
        if (name === SIZE_FILE || name === LOG_FILE) this.wake()
      }).on('error', () => {})
    } catch (error) {
      parts.failed(error)
    }
    const log = new PaneLog(parts.dir)
    void this.#inTurn(() => this.#begin(log))
    this.wake()
  }

  wake(): void {
    if (this.#stopped) return
    this.#readTimer ??= setTimeout(() => this.#inTurn(() => this.#step()), READ_MS)
  }

  /** A silent pane whose only segment has been dropped gets a new one. */
  renew(): void {
    void this.#inTurn(async () => {
      if (this.#tape.segment) return
      this.#goAstray()
      this.wake()
    })
  }

  /** Brings the files up to this moment. */
  catchUp(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#step()
      await this.#tape.flush()
    })
  }

  /** With no `end`, the next engine goes on from here. */
  stop(end?: { why: 'exited' | 'off'; at: number }): Promise<void> {
    this.#stopped = true
    this.#watcher?.close()
    clearTimeout(this.#readTimer)
    clearTimeout(this.#flushTimer)
    // Opened at once, because the next launch empties the folder. Once off, nothing more is read.
    const log = end?.why === 'off' ? null : new PaneLog(this.#parts.dir)
    return this.#inTurn(async () => {
      if (log) this.#record(await log.since(this.#tape.cursor))
      if (end) this.#tape.add({ type: 'end', ...end })
      await this.#tape.flush(end?.at ?? Date.now())
    })
  }

  #inTurn(job: () => Promise<void>): Promise<void> {
    return this.#serial.run(job).catch(this.#parts.failed)
  }

  /** Goes on where an earlier engine left off, or else from the pane's start, or else from now. */
  async #begin(log: PaneLog): Promise<void> {
    const { archive, peer, dir, since, inherited } = this.#parts
    const tape = this.#tape
    const first = readSize(dir, FIRST_SIZE_FILE)
    const latest = (await archive.segmentsOf(peer)).at(-1)
    const resumed = inherited && latest && latest.start >= since && (await tape.resume(latest))
    if (!resumed && first && first.at >= since && first.at > (latest?.start ?? 0)) {
      const blank = { text: '', needed: true, exact: true }
      await tape.startSegment({ type: 'screen', at: first.at, ...first.size, ...blank })
    }
    const news = await log.since(tape.cursor)
    const until = news.pieces.at(-1)?.at
    if (inherited && until && !news.lost) tape.add({ type: 'gap', at: 0, until, lost: false })
    if (inherited) this.#noteSize()
    this.#record(news)
    if (!tape.segment) this.#goAstray()
  }

  async #step(): Promise<void> {
    clearTimeout(this.#readTimer)
    this.#readTimer = undefined
    if (this.#stopped) return
    const tape = this.#tape
    const news = await new PaneLog(this.#parts.dir).since(tape.cursor)
    // A program redraws for a size after it has changed.
    if (this.#resized) this.#noteSize()
    this.#record(news)

    const quiet = news.pieces.length === 0
    const overdue =
      !tape.segment ||
      this.#fullness() >= 2 ||
      Date.now() - (this.#astraySince ?? Date.now()) >= PATIENCE_MS
    if (this.#keyframeWanted && (quiet || overdue)) await this.#takeKeyframe(overdue)
    // No change to the log will tell that it has gone quiet.
    if (this.#keyframeWanted && !quiet) this.wake()

    if (tape.unwrittenBytes >= FLUSH_BYTES) await tape.flush()
    else if (tape.unwrittenBytes > 0 && !this.#stopped) {
      this.#flushTimer ??= setTimeout(() => {
        this.#flushTimer = undefined
        void this.#inTurn(() => tape.flush())
      }, FLUSH_MS)
    }
  }

  #record({ pieces, cursor, lost }: News): void {
    const tape = this.#tape
    const until = pieces.at(-1)?.at
    if (lost && until) tape.add({ type: 'gap', at: 0, until, lost })
    for (const piece of pieces) tape.add({ type: 'output', ...piece })
    tape.cursor = cursor
    if (!until) return
    if (lost || !tape.segment) this.#goAstray()
    this.#keyframeWanted ||= this.#fullness() >= 1
  }

  #noteSize(): void {
    this.#resized = false
    const { size, at } = readSize(this.#parts.dir, SIZE_FILE) ?? {}
    if (!size || !at || isDeepStrictEqual(size, this.#tape.size)) return
    // With no engine, it is not known which of the output came before it.
    this.#tape.add({ type: 'resize', at: Date.now() - at > FLUSH_MS ? 0 : at, ...size })
    // No two terminals reflow quite alike.
    this.#goAstray()
  }

  #goAstray(): void {
    this.#astraySince ??= Date.now()
    this.#keyframeWanted = true
  }

  /** At 1 the segment is due to end. */
  #fullness(): number {
    const { segment, unwrittenBytes } = this.#tape
    if (!segment) return 0
    const bySize = (segment.bytes + unwrittenBytes) / this.#parts.segmentBytes()
    return Math.max(bySize, (Date.now() - segment.start) / SEGMENT_MS)
  }

  async #takeKeyframe(overdue: boolean): Promise<void> {
    const tape = this.#tape
    const timeout = sleep(SNAPSHOT_TIMEOUT_MS, null, { ref: false })
    const taking = this.#parts.snapshot()
    const snapshot = taking && (await Promise.race([taking, timeout]).catch(() => null))
    if (!snapshot) return
    const at = Date.now()
    await sleep(SETTLE_MS)
    if (this.#stopped) return
    const news = await new PaneLog(this.#parts.dir).since(tape.cursor)
    const exact = news.pieces.length === 0
    if (exact || overdue) {
      const { data, ...size } = snapshot
      const needed =
        this.#astraySince !== null || !tape.segment || !isDeepStrictEqual(size, tape.size)
      await tape.startSegment({ type: 'screen', at, ...size, text: String(data), needed, exact })
      this.#astraySince = null
      this.#keyframeWanted = !exact
    }
    this.#record(news)
    if (!exact) this.wake()
  }
}
