import { onClient } from '../bridge'

/**
 * Has the engine begin to attach to a pane whose view is about to be drawn, so that the two overlap.
 * The view's own watch takes over before there is a snapshot.
 */
export function givePaneHeadStart(peer: string): void {
  const stop = onClient((client) => {
    const watch = client?.watch(peer, 0, () => {})
    setTimeout(() => watch?.close())
  })
  stop()
}
