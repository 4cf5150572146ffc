import { engine } from '../bridge'
import { useFleet } from './fleet'
import { useLayout } from './layout'
import { peersOnScreen, useOnScreen } from './on-screen'
import { currentPeer, useView } from './view'

/** A reply is seen once its peer is zoomed or has the keyboard, in a window that has the focus. */
export function followSeen(): void {
  // Each change to a peer makes a new object, so this asks once for each unread state.
  const reported = new WeakSet<object>()
  const check = (): void => {
    const peer = currentPeer()
    if (!peer || peer.unread === 0 || reported.has(peer)) return
    const looking = useLayout.getState().zoomed || useView.getState().typing
    if (!looking || !peersOnScreen().includes(peer.id) || !document.hasFocus()) return
    reported.add(peer)
    engine.call('peer.markSeen', { peer: peer.id }).catch(() => reported.delete(peer))
  }
  // A move changes the layout and the view in turn, and only where it ends counts.
  const checkSoon = (): void => queueMicrotask(check)
  for (const store of [useFleet, useLayout, useView, useOnScreen]) store.subscribe(checkSoon)
  window.addEventListener('focus', checkSoon)
}
