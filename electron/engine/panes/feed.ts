import { MIN_PANE, type PaneSize, type SizeRank } from '#shared/pane'
import type { TmuxPane } from '../tmux/pane'
import type { Snapshot } from '../tmux/snapshot'
import type { StreamSink } from '../tmux/stream'
import type { LastScreen } from './last-screens'
import { type Viewer, winningSize } from './viewer'

/** Output is merged for this long. The first bytes after a pause, such as an echo, go at once. */
const BATCH_MS = 5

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
    this.#batch.push(bytes)
    if (!this.#batchTimer && this.#batch.length === 1) queueMicrotask(() => this.#flush())
  }

  #flush(): void {
    this.#batchTimer = null
    if (this.#batch.length === 0) return
    // An array of its own, because IPC would carry the whole pool that a Buffer is cut from.
    const data = new Uint8Array(Buffer.concat(this.#batch.splice(0)))
    this.#batchTimer = setTimeout(() => this.#flush(), BATCH_MS)
    for (const viewer of this.#viewers) viewer.output(data)
    this.#pauseIfUnread()
  }

  #refresh(): void {
    if (this.#viewers.size === 0) return
    this.#batch = []
    if (this.#pane) {
      this.#pane.stream.flow(this, Math.max(...Array.from(this.#viewers, ({ history }) => history)))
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
