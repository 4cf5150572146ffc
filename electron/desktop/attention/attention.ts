import { app, type BrowserWindow } from 'electron'
import type { FleetCopy } from '../../fleet-copy'
import type { Page } from '../page'
import { bringForward } from '../window'
import { agendaOf, type Matter } from './matters'
import { Notifications } from './notifications'
import { joinSessionBus } from './session-bus'
import { TrayMenu } from './tray'
import { watchTrayHost } from './tray-host'
import { tally } from './wording'

interface AttentionParts {
  window: BrowserWindow
  page: Page
  fleet: FleetCopy
  /** The demo ends with its window, so it never stays in the tray. */
  demo: boolean
}

/** One request changes the fleet several times over, and only the result is worth drawing. */
const SETTLE_MS = 100

/** Shows outside the window what waits: in a notification, the tray, the badge and the title. */
export function callAttention({ window, page, fleet, demo }: AttentionParts): void {
  const show = (matter?: Matter): void => {
    // First, or the pane that was last in view would take the keyboard and count as seen.
    if (matter?.kind === 'mail') page.emit('view.revealMail', { sender: matter.peer.id })
    else if (matter) page.emit('view.reveal', { peer: matter.peer.id, approval: matter.approval })
    bringForward(window)
  }
  const bus = process.platform === 'linux' ? joinSessionBus() : null
  const notifications = new Notifications(bus, show)
  const name = window.getTitle()
  let tray: TrayMenu | null = null
  let trayInSight = false
  let onScreen: string[] = []
  let timer: NodeJS.Timeout | null = null
  let quitting = false

  const update = (): void => {
    timer = null
    if (quitting || window.isDestroyed()) return
    const agenda = agendaOf(fleet.peers, fleet.waiting, fleet.unread ?? [])
    const { matters } = agenda
    tray?.draw(matters)
    const title = matters.length > 0 ? `${tally(matters)} · ${name}` : name
    if (title !== window.getTitle()) {
      window.setTitle(title)
      app.setBadgeCount(matters.length)
    }
    if (!fleet.known || !fleet.unread) return
    const inView = window.isVisible() && window.isFocused() ? onScreen : []
    notifications.follow({ ...agenda, inView, enabled: fleet.settings.notifications })
  }
  const updateSoon = (): void => {
    if (!timer) timer = setTimeout(update, SETTLE_MS)
  }
  const look = (peers: string[]): void => {
    onScreen = peers
    updateSoon()
  }
  fleet.on('changed', updateSoon)
  page.on('view.changed', ({ onScreen }) => look(onScreen))
  page.onUnload(() => look([]))
  window.on('focus', updateSoon).on('blur', updateSoon).on('hide', updateSoon)
  window.on('page-title-updated', (event) => event.preventDefault())

  const offerTray = (present: boolean): void => {
    if (quitting) return
    trayInSight = present
    // The icon outlives its panel, and Chromium offers it to the next.
    if (present) tray ??= new TrayMenu(show)
    updateSoon()
    // With its icon gone, nothing on the screen would lead back to the window.
    if (!present && !window.isVisible() && !window.isMinimized()) window.showInactive()
  }
  if (process.platform === 'darwin') offerTray(true)
  else if (bus) watchTrayHost(bus, offerTray)

  window.on('close', (event) => {
    if (quitting || demo || !trayInSight || !fleet.settings.keepInTray) return
    event.preventDefault()
    window.hide()
  })
  app.on('before-quit', () => {
    quitting = true
    notifications.close()
  })
}
