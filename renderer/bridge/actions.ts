import { type Action, actionFor, type CardAction, describeShortcut } from '#shared/shortcuts'
import { desktop } from './desktop'

/** Copy and paste belong to the terminal or the text field that has the focus. */
export type AppAction = Exclude<Action, 'copy' | 'paste'>

const isAppAction = (action: Action | null): action is AppAction =>
  action !== null && action !== 'copy' && action !== 'paste'

export function keysFor(action: Action | CardAction): string {
  return describeShortcut(action, desktop.platform)
}

/** Hears each action once, whether it came by key or from the native menu. */
export function onAction(listener: (action: AppAction) => void): void {
  const onKey = (event: KeyboardEvent): void => {
    const action = actionFor(event, desktop.platform)
    if (!isAppAction(action)) return
    event.preventDefault()
    event.stopPropagation()
    listener(action)
  }
  window.addEventListener('keydown', onKey, { capture: true })
  desktop.on('menu.action', ({ action }) => {
    if (isAppAction(action)) listener(action)
  })
}
