import { mkdirSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { app, dialog, Menu } from 'electron'
import { messageOf } from '#shared/refusal'
import { skipBrokenGraphics } from './desktop/graphics'
import { installMenu } from './desktop/menu'
import { buildNote } from './desktop/other-build'
import { Page } from './desktop/page'
import { pageUrl, registerPageScheme, servePageFiles } from './desktop/page-source'
import { createWindow } from './desktop/window'
import { type Home, resolveHome } from './engine/home'
import { windowFolder } from './engine/home-root'

const dist = import.meta.dirname
const demo = process.env.MUSTER_DEMO === '1'

/** A page that does not load must not keep the engine from starting. */
const PAGE_AWAITED_MS = 1000

function userDataIn(home: Home): string {
  const folder = windowFolder(home.root)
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
  let page: Page | undefined
  // Or Electron would build its default menu first.
  Menu.setApplicationMenu(null)
  await app.whenReady()
  installMenu((action) => page?.emit('menu.action', { action }))
  servePageFiles(join(dist, 'renderer'), url)
  const window = createWindow({ preload: join(dist, 'preload.cjs'), demo })
  page = new Page(window.webContents, url)
  page.load()

  // The page's process needs this thread until its script runs. The engine loads beside that.
  await Promise.race([page.called, new Promise((resolve) => setTimeout(resolve, PAGE_AWAITED_MS))])
  const { startServices } = await import('./desktop/services')
  startServices({ home, window, page, dist, demo })
  page.beginAnswering()
}

async function main(): Promise<void> {
  const home = resolveHome(process.env)
  // The lock lives in this folder, which makes it one window for each home.
  app.setPath('userData', userDataIn(home))
  if (!app.requestSingleInstanceLock(buildNote())) return app.exit()
  app.setName('Muster')
  skipBrokenGraphics()
  registerPageScheme()
  await open(home)
}

// Electron's default is a blocking dialog, which would stall the engine for the whole fleet.
process.on('uncaughtException', (error) => console.error(error))
// Electron quits at these too, but only until a library has listened for them and stopped again.
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit())
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

main().catch((error) => {
  console.error(`muster: ${messageOf(error)}`)
  dialog.showErrorBox('Muster cannot start', messageOf(error))
  app.exit(1)
})
