import type { PaneSize } from '#shared/pane'
import type { Client, PaneWatch } from '#shared/protocol/client'
import { sizeToClaim } from './layout'
import { muteReplies } from './mute-replies'
import { feedPane } from './pane-feed'
import { PaneFit } from './pane-fit'
import { SizeClaim } from './size-claim'
import type { InputSink, Surface } from './surface'

interface PaneOptions {
  peer: string
  mode: 'tile' | 'full'
  history: number
  fontSize: number
}

/** Ties a surface to a peer's pane, across reconnections: bytes, input and size. */
export class PaneSession {
  readonly #surface: Surface
  readonly #options: PaneOptions
  readonly #fit: PaneFit
  readonly #claim: SizeClaim
  readonly #observer = new ResizeObserver(() => this.#claim.assertOnceSettled())
  #fontSize: number
  #watch: PaneWatch | null = null

  constructor(surface: Surface, options: PaneOptions) {
    const { peer, mode, fontSize } = options
    this.#surface = surface
    this.#options = options
    this.#fontSize = fontSize
    this.#fit = new PaneFit(surface, fontSize)
    this.#claim = new SizeClaim({
      peer,
      mode,
      measure: () => this.#measure(),
      conditions: () => `${innerWidth}x${innerHeight} ${this.#fontSize}`,
      claim: (size) => {
        // This fails only if the peer or the engine is gone, and the window shows both already.
        this.#watch?.claimSize(size, mode === 'full' ? 'focus' : 'tile').catch(() => null)
      },
    })
    muteReplies(surface.terminal.parser)
    this.#observer.observe(surface.element)
  }

  /** Returns the function that disconnects. The last screen stays, dimmed. */
  connect(client: Client): () => void {
    const { peer, history } = this.#options
    const sink: InputSink = {
      type: (bytes) => client.type(peer, bytes),
      paste: (text) => void client.call('pane.paste', { peer, text }).catch(this.#surface.fail),
    }
    const watch = client.watch(peer, history, (frame) =>
      feedPane(this.#surface.terminal, frame, {
        parsed: (bytes) => watch.acknowledge(bytes),
        resized: (live) => {
          if (this.#watch !== watch) return
          this.#setSink(live ? sink : null)
          this.#fit.fit()
        },
      }),
    )
    this.#watch = watch
    // Keys typed before the first snapshot are the engine's to deliver or drop.
    this.#surface.sink = sink
    this.#claim.assert()
    return () => {
      watch.close()
      this.#watch = null
      this.#setSink(null)
    }
  }

  setFontSize(fontSize: number): void {
    this.#fontSize = fontSize
    this.#fit.prefer(fontSize)
    this.#claim.assertOnceSettled()
  }

  /** Turning to a tile is deliberate, and worth a resize if its lines are cut off. */
  focused(): void {
    if (this.#fit.cutsColumns) this.#claim.renew()
  }

  dispose(): void {
    this.#observer.disconnect()
    this.#claim.dispose()
    this.#fit.dispose()
  }

  #measure(): PaneSize | null {
    const { box, font } = this.#surface
    if (box.width === 0 || box.height === 0) return null
    return sizeToClaim(this.#options.mode, box, this.#fontSize, font.cell)
  }

  #setSink(sink: InputSink | null): void {
    this.#surface.sink = sink
    this.#surface.element.dataset.live = String(sink !== null)
  }
}
