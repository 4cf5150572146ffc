import { flushSync } from 'react-dom'
import { useLayout } from '../state/layout'

const findList = (): HTMLElement | null => document.querySelector('.card-list')

/** After a decision the focus rests on the list, where no key reaches the next card's buttons. */
export function restFocus(from: Element | null): void {
  from?.closest<HTMLElement>('.card-list')?.focus({ preventScroll: true })
}

/** Goes to the current peer's card, else the oldest: to the card itself, never to its Allow. */
export function focusApprovals(): void {
  if (!findList()) flushSync(() => useLayout.setState({ approvalsOpen: true }))
  const list = findList()
  const card =
    list?.querySelector<HTMLElement>('.card[aria-current="true"]') ??
    list?.querySelector<HTMLElement>('.card')
  if (card) card.focus()
  else restFocus(list)
}
