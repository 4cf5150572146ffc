import { mkdirSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { app, dialog, nativeTheme } from 'electron'
import { messageOf } from '#shared/refusal'
import { callAttention } from './desktop/attention/attention'
import { serveDemo } from './desktop/demo'
import { serveEditor } from './desktop/editor'
import { EngineSeat } from './desktop/engine-seat'
import { skipBrokenGraphics } from './desktop/graphics'
import { leaveFleet } from './desktop/hand-over'
import { installMenu } from './desktop/menu'
import { OwnClient } from './desktop/own-client'
import { Page } from './desktop/page'
import { pageUrl, registerPageScheme, servePageFiles } from './desktop/page-source'
import { servePastedImages } from './desktop/pasted-images'
import { servePtys } from './desktop/ptys'
import { relayLinks } from './desktop/relay'
import { serveSystem } from './desktop/system'
import { bringForward, createWindow } from './desktop/window'
import { type Home, resolveHome } from './engine/home'

const dist = import.meta.dirname
const demo = process.env.MUSTER_DEMO === '1'

/** A frozen engine must not keep a process with no window alive, holding the home's lock. */
const QUIT_TIMEOUT_MS = 60_000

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

function userDataIn(home: Home): string {
  const folder = join(home.root, 'window')
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    return folder
  } catch {
    // The engine will fail on this home too, and there must be a window to say why.
    return mkdtempSync(join(tmpdir(), 'muster-window-'))
  }
}

async function open(home: Home): Promise<void> {
  const url = pageUrl(process.env.MUSTER_DEV_URL)
  const seat = new EngineSeat(home, () => app.quit())
  const own = new OwnClient(seat)
  const { fleet } = own
  fleet.on('changed', () => {
    const { theme } = fleet.settings
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
  })

  quitAfter(() => leaveFleet({ seat, own, home, dist, demo }))

  await app.whenReady()
  servePageFiles(join(dist, 'renderer'), url)
  const window = createWindow({ preload: join(dist, 'preload.cjs'), demo })
  app.on('second-instance', () => bringForward(window))
  app.on('activate', () => bringForward(window))

  const page = new Page(window.webContents, url)
  relayLinks(page, seat)
  serveSystem(page, window)
  serveEditor(page, own)
  servePtys(page, own)
  servePastedImages(page, join(home.root, 'images'))
  serveDemo(page, join(dist, 'demo.js'))
  installMenu((action) => page.emit('menu.action', { action }))
  callAttention({ window, page, fleet, demo })
  page.load()
}

async function main(): Promise<void> {
  const home = resolveHome(process.env)
  // The lock lives in this folder, which makes it one window for each home.
  app.setPath('userData', userDataIn(home))
  if (!app.requestSingleInstanceLock()) return app.exit()
  app.setName('Muster')
  skipBrokenGraphics()
  registerPageScheme()
  await open(home)
}

// Electron's default is a blocking dialog, which would stall the engine for the whole fleet.
process.on('uncaughtException', (error) => console.error(error))
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

main().catch((error) => {
  console.error(`muster: ${messageOf(error)}`)
  dialog.showErrorBox('Muster cannot start', messageOf(error))
  app.exit(1)
})
