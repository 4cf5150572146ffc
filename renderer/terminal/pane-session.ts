import type { PaneSize } from '#shared/pane'
import type { Client, PaneWatch } from '#shared/protocol/client'
import type { Font } from './font'
import { fontToShow, sizeToClaim } from './layout'
import { muteReplies } from './mute-replies'
import { feedPane } from './pane-feed'
import { PaneFit } from './pane-fit'
import { SizeClaim } from './size-claim'
import { boxOf, type InputSink, type Shape, type Surface } from './surface'

/** Less is not worth a message. The engine waits only for a viewer that owes twice as much. */
const ACKNOWLEDGED_FROM_BYTES = 16 * 1024

interface PaneOptions {
  peer: string
  mode: 'tile' | 'full'
  history: number
  font: Font
  fontSize: number
}

/**
 * Ties an element to a peer's pane, across reconnections: bytes, input and size. It asks for the
 * pane before it has a surface, which must then be shown within the same task.
 */
export class PaneSession {
  readonly #element: HTMLElement
  readonly #options: PaneOptions
  readonly #claim: SizeClaim
  readonly #observer = new ResizeObserver(() => this.#claim.assertOnceSettled())
  #view: { surface: Surface; fit: PaneFit } | null = null
  #fontSize: number
  #claimed: PaneSize | null = null
  #watch: PaneWatch | null = null
  #sink: InputSink | null = null

  constructor(element: HTMLElement, options: PaneOptions) {
    const { peer, mode, fontSize } = options
    this.#element = element
    this.#options = options
    this.#fontSize = fontSize
    this.#claim = new SizeClaim({
      peer,
      mode,
      measure: () => this.#measure(),
      conditions: () => `${innerWidth}x${innerHeight} ${this.#fontSize}`,
      claim: (size) => {
        this.#claimed = size
        // This fails only if the peer or the engine is gone, and the window shows both already.
        this.#watch?.claimSize(size, mode === 'full' ? 'focus' : 'tile').catch(() => null)
      },
    })
    this.#observer.observe(element)
  }

  /** How the pane is shown if it takes the size that was asked for. */
  get shape(): Shape {
    const size = this.#claimed
    if (!size) return { fontSize: this.#fontSize }
    const { cell } = this.#options.font
    return { ...size, fontSize: fontToShow(size, boxOf(this.#element), this.#fontSize, cell) }
  }

  show(surface: Surface): void {
    this.#view = { surface, fit: new PaneFit(surface, this.#fontSize) }
    surface.sink = this.#sink
    muteReplies(surface.terminal.parser)
  }

  /** Returns the function that disconnects. The last screen stays, dimmed. */
  connect(client: Client): () => void {
    const { peer, history } = this.#options
    const sink: InputSink = {
      type: (bytes) => client.type(peer, bytes),
      paste: (text) =>
        void client.call('pane.paste', { peer, text }).catch(this.#view?.surface.fail),
    }
    let owed = 0
    const watch = client.watch(peer, history, (frame) => {
      if (!this.#view) return
      const { surface, fit } = this.#view
      feedPane(surface.terminal, frame, {
        parsed: (bytes) => {
          owed += bytes
          if (owed < ACKNOWLEDGED_FROM_BYTES) return
          watch.acknowledge(owed)
          owed = 0
        },
        resized: (live) => {
          if (this.#watch !== watch) return
          this.#setLive(live ? sink : null)
          fit.paneResized()
        },
      })
    })
    this.#watch = watch
    // Keys typed before the first snapshot are the engine's to deliver or drop.
    this.#setSink(sink)
    this.#claim.assert()
    return () => {
      watch.close()
      this.#watch = null
      this.#setLive(null)
    }
  }

  setFontSize(fontSize: number): void {
    if (fontSize === this.#fontSize) return
    this.#fontSize = fontSize
    this.#view?.fit.prefer(fontSize)
    this.#claim.assertOnceSettled()
  }

  /** Turning to a tile is deliberate, and worth a resize if its lines are cut off. */
  focused(): void {
    this.#view?.fit.paneResized()
    if (this.#view?.fit.cutsColumns) this.#claim.renew()
  }

  dispose(): void {
    this.#observer.disconnect()
    this.#claim.dispose()
    this.#view?.fit.dispose()
  }

  #measure(): PaneSize | null {
    const box = boxOf(this.#element)
    if (box.width === 0 || box.height === 0) return null
    return sizeToClaim(this.#options.mode, box, this.#fontSize, this.#options.font.cell)
  }

  #setLive(sink: InputSink | null): void {
    this.#setSink(sink)
    this.#element.dataset.live = String(sink !== null)
  }

  #setSink(sink: InputSink | null): void {
    this.#sink = sink
    if (this.#view) this.#view.surface.sink = sink
  }
}
