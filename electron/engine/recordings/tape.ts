import { MIN_PANE, type PaneSize } from '#shared/pane'
import {
  decodeRecords,
  encodeRecord,
  type LogCursor,
  type TapeRecord,
} from '#shared/recording/records'
import type { RunId } from '../lifecycle/runs'
import type { Archive } from './archive'
import type { Segment } from './caps'

type Screen = Extract<TapeRecord, { type: 'screen' }>

/** Far above what Node cuts from a pool, so nothing else is in such a buffer. */
const FREED_FROM_BYTES = 128 * 1024

/**
 * The end of one launch's recording. Records gather in memory, and are written together with how
 * far they reach into the pane's log. So an engine that is killed loses no output, and the next
 * repeats none.
 */
export class Tape {
  cursor: LogCursor | null = null
  size: PaneSize = MIN_PANE
  /** The time of the latest record. */
  time = 0
  unwrittenBytes = 0
  readonly #archive: Archive
  readonly #run: RunId
  #segment: Segment | null = null
  #unwritten: Uint8Array[] = []

  constructor(archive: Archive, run: RunId) {
    this.#archive = archive
    this.#run = run
  }

  /** Null where there is no screen for output to follow. Records are then passed over. */
  get segment(): Segment | null {
    return this.#segment && this.#archive.holds(this.#segment) ? this.#segment : null
  }

  /** Goes on in a segment of an earlier engine, if it is of this launch. */
  async resume(segment: Segment): Promise<boolean> {
    const records = [...decodeRecords(await this.#archive.read(segment, 0, segment.bytes))]
    const [last, end = 0] = records.findLast(([{ type }]) => type === 'checkpoint') ?? []
    if (last?.type !== 'checkpoint' || last.launch !== this.#run.launch) return false
    await this.#archive.shorten(segment, end)
    this.#segment = segment
    this.cursor = last.cursor
    this.size = last.size
    this.time = last.at
    return true
  }

  async startSegment(screen: Screen): Promise<void> {
    await this.flush()
    this.#segment = null
    this.#segment = await this.#archive.create(this.#run.peer, screen.at)
    this.add(screen)
  }

  /** It takes over an output's bytes. */
  add(record: TapeRecord): void {
    this.time = Math.max(this.time, record.at)
    if ('cols' in record) this.size = { cols: record.cols, rows: record.rows }
    if (!this.segment) return
    for (const piece of encodeRecord({ ...record, at: this.time })) {
      this.#unwritten.push(piece)
      this.unwrittenBytes += piece.length
    }
  }

  /** With a time, it also notes that nothing more was written until then. */
  async flush(at?: number): Promise<void> {
    if (at === undefined && this.unwrittenBytes === 0) return
    const { cursor, size, segment } = this
    this.add({ type: 'checkpoint', at: at ?? this.time, launch: this.#run.launch, cursor, size })
    const pieces = this.#unwritten.splice(0)
    const bytes = Buffer.concat(pieces)
    this.unwrittenBytes = 0
    try {
      if (segment) await this.#archive.append(segment, bytes)
    } catch (error) {
      // Nothing can follow half a record.
      this.#segment = null
      throw error
    } finally {
      for (const piece of [...pieces, bytes]) free(piece)
    }
  }
}

/** Left to the collector, a flood's buffers would have it go through the whole heap every second. */
function free({ buffer, length }: Uint8Array): void {
  if (length >= FREED_FROM_BYTES && buffer instanceof ArrayBuffer) buffer.transfer(0)
}
