import { MIN_PANE, type PaneSize, type SizeRank } from '#shared/pane'
import type { TmuxPane } from '../tmux/pane'
import type { Snapshot } from '../tmux/snapshot'
import type { StreamSink } from '../tmux/stream'
import { outputBeat } from './beat'
import { FLOOD_PERIOD_MS, FloodGauge, isFlood } from './flood'
import type { LastScreen } from './last-screens'
import { type Viewer, winningSize } from './viewer'

/** Where the owner waits, output is merged for this long, and its first bytes go at once. */
const BATCH_MS = 5
/** How long after a key the pane's output counts as an answer to it. */
const TYPING_MS = 1000

/** The size of a pane that no view has ever asked about. */
const DEFAULT_SIZE: PaneSize = { cols: 120, rows: 40 }

/** One peer's pane for all who watch it, across its launches. It streams only while someone does. */
export class Feed implements StreamSink {
  readonly #viewers = new Set<Viewer>()
  readonly #listeners = new Set<() => void>()
  readonly #lastScreen: () => LastScreen | null
  #pane: TmuxPane | null = null
  #batch: Buffer[] = []
  #batchTimer: NodeJS.Timeout | null = null
  readonly #flood = new FloodGauge()
  /** Set while a flood is passed over, until its next snapshot. */
  #skipTimer: NodeJS.Timeout | undefined
  #claims = 0

  constructor(lastScreen: () => LastScreen | null) {
    this.#lastScreen = lastScreen
  }

  /** The size to start the peer at, so that it need not redraw at once. */
  get size(): PaneSize {
    const { cols, rows } = winningSize(this.#viewers) ?? this.#lastScreen() ?? DEFAULT_SIZE
    return { cols: Math.max(cols, MIN_PANE.cols), rows: Math.max(rows, MIN_PANE.rows) }
  }

  /** The owner has it open as the one large view. */
  get zoomed(): boolean {
    return [...this.#viewers].some(({ claim }) => claim?.rank === 'focus')
  }

  /** Returns a function that removes the listener. */
  onViewersChanged(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  setPane(pane: TmuxPane | null): void {
    this.#pane = pane
    this.#resize()
    this.#refresh()
  }

  add(viewer: Viewer): void {
    this.#viewers.add(viewer)
    this.#refresh()
  }

  remove(viewer: Viewer): void {
    this.#viewers.delete(viewer)
    this.#viewersChanged()
    this.#pauseIfUnread()
  }

  claim(viewer: Viewer, size: PaneSize, rank: SizeRank): void {
    viewer.claim = { size, rank, at: ++this.#claims }
    this.#viewersChanged()
  }

  acknowledge(viewer: Viewer, bytes: number): void {
    if (viewer.acknowledge(bytes)) this.#refresh()
  }

  snapshot(snapshot: Snapshot): void {
    this.#batch = []
    for (const viewer of this.#viewers) viewer.snapshot(snapshot, this.#pane !== null)
  }

  output(bytes: Buffer): void {
    if (this.#flood.add(bytes.length, this.#history, performance.now())) {
      this.#skip()
      return
    }
    this.#batch.push(bytes)
    if (!this.#awaited) outputBeat.next(this.#flush)
    else if (!this.#batchTimer) queueMicrotask(this.#flushAndWait)
  }

  get #history(): number {
    let most = 0
    for (const { history } of this.#viewers) most = Math.max(most, history)
    return most
  }

  get #awaited(): boolean {
    return Math.abs(Date.now() - (this.#pane?.lastTypedAt ?? 0)) < TYPING_MS || this.zoomed
  }

  readonly #flushAndWait = (): void => {
    if (this.#batchTimer || this.#batch.length === 0) return
    this.#flush()
    this.#batchTimer = setTimeout(() => {
      this.#batchTimer = null
      this.#flushAndWait()
    }, BATCH_MS)
  }

  readonly #flush = (): void => {
    if (this.#batch.length === 0) return
    // An array of its own, because IPC would carry the whole pool that a Buffer is cut from.
    const data = new Uint8Array(Buffer.concat(this.#batch.splice(0)))
    for (const viewer of this.#viewers) viewer.output(data)
    this.#pauseIfUnread()
  }

  /** A snapshot costs tmux, the engine and the view less than the output that it stands for. */
  #skip(): void {
    this.#batch = []
    this.#pane?.stream.pause()
    if (this.#pane) this.#glanceSoon(this.#pane)
  }

  /** While the log shows that a flood goes on, tiles get only the screen. The history follows its end. */
  #glanceSoon(pane: TmuxPane): void {
    const written = pane.countOutput()
    const glance = async (): Promise<void> => {
      const floods = this.#viewers.size > 0 && !this.zoomed && isFlood(written(), this.#history)
      const screen = floods ? await pane.snapshot(0).catch(() => null) : null
      if (this.#skipTimer !== timer) return
      if (!screen) return this.#refresh()
      this.snapshot(screen)
      this.#glanceSoon(pane)
    }
    const timer = setTimeout(glance, FLOOD_PERIOD_MS).unref()
    this.#skipTimer = timer
  }

  #refresh(): void {
    clearTimeout(this.#skipTimer)
    this.#skipTimer = undefined
    if (this.#viewers.size === 0) return
    this.#batch = []
    if (this.#pane) {
      this.#pane.stream.flow(this, this.#history)
      return
    }
    const { cols, rows, base64 } = this.#lastScreen() ?? { ...MIN_PANE, base64: '' }
    this.snapshot({ cols, rows, data: Buffer.from(base64, 'base64') })
  }

  #pauseIfUnread(): void {
    if ([...this.#viewers].every((viewer) => viewer.stalled)) this.#pane?.stream.pause()
  }

  #viewersChanged(): void {
    this.#resize()
    for (const listener of this.#listeners) listener()
  }

  #resize(): void {
    const size = winningSize(this.#viewers)
    // It fails only as the pane goes, and the next pane gets the size in its turn.
    if (size) this.#pane?.resize(size).catch(() => {})
  }
}
