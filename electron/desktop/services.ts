import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { app, type BrowserWindow, nativeTheme } from 'electron'
import { messageOf } from '#shared/refusal'
import type { Home } from '../engine/home'
import { callAttention } from './attention/attention'
import { serveDemo } from './demo'
import { serveEditor } from './editor'
import { EngineSeat } from './engine-seat'
import { leaveFleet } from './hand-over'
import { serveLinks } from './links'
import { isOtherBuild } from './other-build'
import { OwnClient } from './own-client'
import type { Page } from './page'
import { servePastedImages } from './pasted-images'
import { servePtys } from './ptys'
import { serveSystem } from './system'
import { bringForward } from './window'

/** A frozen engine must not keep a process with no window alive, holding the home's lock. */
const QUIT_TIMEOUT_MS = 60_000

interface Desktop {
  home: Home
  window: BrowserWindow
  page: Page
  dist: string
  demo: boolean
}

/** Puts the engine behind an open window, and all else that its page calls on. */
export function startServices({ home, window, page, dist, demo }: Desktop): void {
  const seat = new EngineSeat(home, () => app.quit())
  const own = new OwnClient(seat)
  const { fleet } = own
  fleet.on('changed', () => {
    const { theme } = fleet.settings
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
  })
  quitAfter(() => leaveFleet({ seat, own, home, dist, demo }))
  app.on('second-instance', (_event, _argv, _cwd, note) => {
    bringForward(window)
    if (isOtherBuild(note)) page.emit('app.replaced', {})
  })
  app.on('activate', () => bringForward(window))

  serveLinks(page, seat)
  serveSystem(page, window)
  serveEditor(page, own)
  servePtys(page, own)
  servePastedImages(page, join(home.root, 'images'))
  serveDemo(page, join(dist, 'demo.js'))
  callAttention({ window, page, fleet, demo })
}

function quitAfter(leave: () => Promise<void>): void {
  app.on('window-all-closed', () => app.quit())
  app.on('will-quit', (event) => event.preventDefault())
  app.once('will-quit', () => {
    // A start in this moment finds the lock taken and gives up, so it is made good afterwards.
    app.once('second-instance', () => app.relaunch())
    void Promise.race([leave(), delay(QUIT_TIMEOUT_MS)])
      .catch((error) => console.error(`muster: while quitting: ${messageOf(error)}`))
      .then(() => app.exit())
  })
}
