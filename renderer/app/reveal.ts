import { flushSync } from 'react-dom'
import type { DesktopEvents } from '#shared/desktop'
import { focusApprovals } from '../approvals/focus'
import { showMailFrom } from '../mail/store'
import { peerIn, useFleet } from '../state/fleet'
import { goTo, makeCurrent, useView } from '../state/view'

/** Goes to what the owner clicked in a notification or in the tray. */
export function reveal({ peer, approval }: DesktopEvents['view.reveal']): void {
  // A dialog may hold what the owner has typed.
  if (useView.getState().dialog || !peerIn(useFleet.getState(), peer)) return
  if (approval === null) {
    goTo(peer)
    return
  }
  flushSync(() => {
    useView.setState({ typing: false })
    makeCurrent(peer)
  })
  focusApprovals()
  document.querySelector<HTMLElement>(`[data-request="${CSS.escape(approval)}"]`)?.focus()
}

export function revealMail({ sender }: DesktopEvents['view.revealMail']): void {
  if (!useView.getState().dialog) showMailFrom(sender)
}
