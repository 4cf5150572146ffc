import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { Serial } from '#shared/serial'
import { clock } from '#shared/time/clock'
import type { RunId } from '../lifecycle/runs'
import { Beat } from '../panes/beat'
import type { Snapshot } from '../tmux/snapshot'
import { FIRST_SIZE_FILE, readSize, SIZE_FILE } from '../tmux/spawn'
import { watchFile, watchLog } from '../tmux/watch'
import type { Archive } from './archive'
import { LogEnd, type News, PaneLog } from './pane-log'
import { Tape } from './tape'

/** As often as a busy pane's log is written. A replay moves in these steps. */
const readBeat = new Beat(250)
/** Beats with no output: until a keyframe may be taken, and until the log is watched and not read. */
const SILENT_BEATS = { quiet: 2, resting: 4 }
/** An engine that is killed loses only the timing of what it had not written. */
const flushBeat = new Beat(3000)
/** A change of size that is older than this was made while no engine ran. */
const RECENT_MS = 1000
const FLUSH_BYTES = 256 * 1024
/** The time that output takes from tmux into the log. */
const SETTLE_MS = 25
/** How long a keyframe that is needed waits for the pane to be quiet. */
const PATIENCE_MS = 750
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
 * with a keyframe now and then. A write to a resting log wakes it. From then on it reads at each
 * beat and does not watch, so that a busy pane costs the same however often it writes.
 *
 * tmux cannot say where in the log a snapshot belongs. So a keyframe waits for a quiet moment, when
 * its place is the end of the log. One that cannot wait is marked, and followed by one that can.
 */
export class Recorder {
  readonly #parts: RecorderParts
  readonly #tape: Tape
  readonly #serial = new Serial()
  readonly #logEnd: LogEnd
  readonly #unwatchSize: () => void
  /** Set while the log rests. */
  #unwatchLog: (() => void) | null = null
  #silentBeats = SILENT_BEATS.resting
  #stepping = false
  /** Since when the recorded output has not led to the pane's screen. */
  #astraySince: number | null = null
  #keyframeWanted = false
  #resized = true
  #stopped = false

  constructor(parts: RecorderParts) {
    this.#parts = parts
    this.#tape = new Tape(parts.archive, parts)
    this.#logEnd = new LogEnd(parts.dir)
    this.#unwatchSize = watchFile(join(parts.dir, SIZE_FILE), () => {
      this.#resized = true
      this.wake()
    })
    const log = new PaneLog(parts.dir)
    void this.#inTurn(() => this.#begin(log))
    this.wake()
  }

  wake(): void {
    readBeat.next(this.#onBeat)
  }

  /** A silent pane whose only segment has been dropped gets a new one, as does any after a loss. */
  renew({ afterLoss = false } = {}): void {
    void this.#inTurn(async () => {
      if (this.#tape.segment && !afterLoss) return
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
    this.#unwatchSize()
    this.#unwatchLog?.()
    this.#logEnd.close()
    // Opened at once, because the next launch empties the folder. Once off, nothing more is read.
    const log = end?.why === 'off' ? null : new PaneLog(this.#parts.dir)
    return this.#inTurn(async () => {
      if (log) this.#record(await log.since(this.#tape.cursor))
      if (end) this.#tape.add({ type: 'end', ...end })
      await this.#tape.flush(end?.at ?? Date.now())
    })
  }

  readonly #onBeat = (): void => {
    if (this.#stopped) return
    // Steps must not pile up behind one that waits for tmux or the disk.
    if (this.#stepping) this.wake()
    else {
      this.#stepping = true
      void this.#inTurn(() => {
        this.#stepping = false
        return this.#step()
      })
    }
  }

  readonly #flush = (): void => {
    if (!this.#stopped) void this.#inTurn(() => this.#tape.flush())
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
    if (this.#stopped) return
    const tape = this.#tape
    this.#keepUp()
    const news =
      this.#logEnd.since(tape.cursor) ?? (await new PaneLog(this.#parts.dir).since(tape.cursor))
    // A program redraws for a size after it has changed.
    if (this.#resized) this.#noteSize()
    this.#record(news)
    this.#silentBeats = news.pieces.length > 0 ? 0 : this.#silentBeats + 1
    if (this.#silentBeats < SILENT_BEATS.resting) this.wake()
    else this.#logEnd.close()

    if (this.#keyframeWanted) {
      const astrayMs = this.#astraySince === null ? 0 : clock.running() - this.#astraySince
      const overdue = !tape.segment || this.#fullness() >= 2 || astrayMs >= PATIENCE_MS
      if (overdue || this.#silentBeats >= SILENT_BEATS.quiet) await this.#takeKeyframe(overdue)
    }

    if (tape.unwrittenBytes >= FLUSH_BYTES) await tape.flush()
    else if (tape.unwrittenBytes > 0) flushBeat.next(this.#flush)
  }

  /** The watch begins before what may be the last read, so that no write falls between the two. */
  #keepUp(): void {
    if (this.#silentBeats + 1 < SILENT_BEATS.resting) {
      this.wake()
      return
    }
    this.#unwatchLog ??= watchLog(this.#parts.dir, () => {
      this.#unwatchLog?.()
      this.#unwatchLog = null
      this.wake()
    })
  }

  #record({ pieces, cursor, lost }: News): void {
    const tape = this.#tape
    const until = pieces.at(-1)?.at ?? (lost ? Date.now() : undefined)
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
    this.#tape.add({ type: 'resize', at: Date.now() - at > RECENT_MS ? 0 : at, ...size })
    // No two terminals reflow quite alike.
    this.#goAstray()
  }

  #goAstray(): void {
    this.#astraySince ??= clock.running()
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
    if (exact) return
    this.#silentBeats = 0
    this.wake()
  }
}
