import { flushSync } from 'react-dom'
import { useLayout } from '../state/layout'

export const PANEL_ID = 'approvals'

/** After a decision the focus rests on the panel, where no key reaches the next card's buttons. */
export function focusPanel(): void {
  document.getElementById(PANEL_ID)?.focus({ preventScroll: true })
}

/** Goes to the current peer's card, else the oldest: to the card itself, never to its Allow. */
export function focusApprovals(): void {
  flushSync(() => useLayout.setState({ approvalsOpen: true }))
  const panel = document.getElementById(PANEL_ID)
  const card =
    panel?.querySelector<HTMLElement>('.card[aria-current="true"]') ??
    panel?.querySelector<HTMLElement>('.card')
  if (card) card.focus()
  else focusPanel()
}
