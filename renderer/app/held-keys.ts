const CONFIRMING_KEYS = ['Enter', ' ']

/**
 * A held Enter or Space counts only where it went down. Otherwise the Enter that picks a peer in
 * the palette would repeat into that peer's terminal, and answer Yes to what it is asking there.
 */
export function confineHeldKeys(): void {
  let origin: EventTarget | null = null
  const onKey = (event: KeyboardEvent): void => {
    if (!CONFIRMING_KEYS.includes(event.key)) return
    if (!event.repeat) origin = event.target
    if (event.target === origin) return
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  window.addEventListener('keydown', onKey, { capture: true })
}
