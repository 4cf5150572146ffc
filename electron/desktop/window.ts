import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, screen } from 'electron'
import writeFileAtomic from 'write-file-atomic'
import { messageOf } from '#shared/refusal'
import { assetPath } from './assets'
import { DEMO_ARGUMENT } from './channels'
import { placeWindow, WindowPlace } from './window-place'

/** A drag reports many positions; only the last is worth a write. */
const SAVE_AFTER_MS = 400

export function createWindow({ preload, demo }: { preload: string; demo: boolean }): BrowserWindow {
  const placeFile = join(app.getPath('userData'), 'place.json')
  const saved = readPlace(placeFile)
  // The settings are not read yet, and the window must not open in the wrong colours.
  if (saved?.theme) nativeTheme.themeSource = saved.theme
  const window = new BrowserWindow({
    ...placeWindow(
      saved?.bounds ?? null,
      screen.getPrimaryDisplay().workArea,
      screen.getAllDisplays().map((display) => display.workArea),
    ),
    icon: assetPath('icon.png'),
    minWidth: 640,
    minHeight: 400,
    title: demo ? 'Muster (demo)' : 'Muster',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#0f1216' : '#f6f7f9',
    webPreferences: {
      preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      // The spell checker downloads dictionaries.
      spellcheck: false,
      // The second start is then as quick as the tenth.
      v8CacheOptions: 'bypassHeatCheck',
      additionalArguments: demo ? [DEMO_ARGUMENT] : [],
    },
  })
  if (saved?.maximized) window.maximize()
  rememberPlace(window, placeFile)

  const { session } = window.webContents
  // Chromium puts off writing the page's layout, for minutes if that changes often.
  window.on('close', () => session.flushStorageData())
  // The microphone, for dictation, is all that the page may have.
  session.setPermissionRequestHandler((_contents, permission, grant, details) =>
    grant(
      permission === 'media' && 'mediaTypes' in details && details.mediaTypes?.join() === 'audio',
    ),
  )
  session.setPermissionCheckHandler(() => false)
  session.on('will-download', (event) => event.preventDefault())
  return window
}

export function bringForward(window: BrowserWindow): void {
  if (window.isDestroyed()) return
  if (window.isMinimized()) window.restore()
  window.show()
  window.focus()
}

function readPlace(file: string): WindowPlace | null {
  try {
    return WindowPlace.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    // Missing or damaged, it costs the owner no more than one drag.
    return null
  }
}

function rememberPlace(window: BrowserWindow, file: string): void {
  let timer: NodeJS.Timeout | undefined
  const save = (): void => {
    clearTimeout(timer)
    const place: WindowPlace = {
      bounds: window.getNormalBounds(),
      maximized: window.isMaximized(),
      theme: nativeTheme.themeSource,
    }
    try {
      writeFileAtomic.sync(file, JSON.stringify(place), { fsync: false })
    } catch (error) {
      console.error(`muster: the window's size was not saved: ${messageOf(error)}`)
    }
  }
  const saveSoon = (): void => {
    clearTimeout(timer)
    timer = setTimeout(save, SAVE_AFTER_MS)
  }
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save)
  window.on('closed', () => clearTimeout(timer))
}
