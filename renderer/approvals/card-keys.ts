import type { KeyboardEvent } from 'react'
import { type CardAction, cardActionFor } from '#shared/shortcuts'
import { desktop, keysFor } from '../bridge'
import type { Selection } from './use-selection'

export interface Keyed {
  'data-action': CardAction
  title: string
}

/** The attributes of the button that this action's key presses. */
export function keyed(action: CardAction): Keyed {
  return { 'data-action': action, title: keysFor(action) }
}

const STEPS: Record<string, 1 | -1> = { ArrowDown: 1, ArrowUp: -1 }

export function onCardKey(event: KeyboardEvent<HTMLElement>, selection: Selection): void {
  const { currentTarget: list, target } = event
  // React also bubbles the keys of a dialog that a card has opened.
  if (!(target instanceof HTMLElement) || !list.contains(target)) return
  const card = target.closest<HTMLElement>('.card')
  const action = cardActionFor(event.nativeEvent, desktop.platform)
  if (action) {
    event.preventDefault()
    const together = action !== 'goToPane' && card?.dataset.selected === 'true'
    const scope = together ? list.querySelector('.bulk-bar') : target.closest('.card, .bulk-bar')
    if (!event.repeat) press(scope, action)
  } else if ((target === card || target === list) && browse(event, card, selection)) {
    event.preventDefault()
  }
}

/**
 * A key goes through the button, and so through all its guards. A button that is out of sight
 * comes into view instead, which is a move that makes a guarded one wait.
 */
function press(scope: Element | null, action: CardAction): void {
  const button = scope?.querySelector<HTMLElement>(`[data-action="${action}"]`)
  if (action === 'allow') button?.scrollIntoView({ block: 'nearest' })
  button?.click()
}

/** Moves and selects. False for a key that does neither. */
function browse(
  { key, shiftKey, ctrlKey, metaKey, repeat, currentTarget: list }: KeyboardEvent<HTMLElement>,
  card: HTMLElement | null,
  selection: Selection,
): boolean {
  const step = STEPS[key]
  if (step) {
    const cards = [...list.querySelectorAll<HTMLElement>('.card')]
    const next = card ? cards[cards.indexOf(card) + step] : cards.at(step === 1 ? 0 : -1)
    next?.focus()
    if (shiftKey) selection.add([card?.dataset.request, next?.dataset.request])
  } else if (key === ' ') {
    if (!repeat) selection.toggle(card?.dataset.request)
  } else if (key === 'a' && (desktop.platform === 'mac' ? metaKey : ctrlKey)) {
    if (!repeat) selection.addAll()
  } else if (key === 'Escape') {
    selection.clear()
  } else {
    return false
  }
  return true
}
