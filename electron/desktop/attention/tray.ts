import { readFileSync } from 'node:fs'
import { app, Menu, type MenuItemConstructorOptions, nativeImage, Tray } from 'electron'
import { assetPath } from '../assets'
import { type Matter, waits } from './matters'
import { escapeMenuLabel, lineOf, tally } from './wording'

/** Of each section, so that Quit stays on the screen. */
const MAX_ENTRIES = 10

/** The icon in the tray. Its entries only lead to the window: none can show all that will run. */
export class TrayMenu {
  readonly #tray = new Tray(iconFor([]))
  readonly #show: (matter?: Matter) => void
  #drawn: string | null = null

  constructor(show: (matter?: Matter) => void) {
    this.#show = show
    // On macOS a click opens the menu.
    if (process.platform === 'linux') this.#tray.on('click', () => show())
  }

  draw(matters: Matter[]): void {
    // Replacing a menu may close it under the pointer.
    const drawing = JSON.stringify(matters.map((matter) => [matter.key, lineOf(matter)]))
    if (drawing === this.#drawn) return
    this.#drawn = drawing
    const waiting = matters.filter(waits)
    const finished = matters.filter(({ kind }) => kind === 'finished')
    const unread = matters.filter(({ kind }) => kind === 'mail')
    this.#tray.setImage(iconFor(matters))
    this.#tray.setToolTip(`Muster: ${tally(matters) || 'nothing needs you'}`)
    this.#tray.setContextMenu(
      Menu.buildFromTemplate([
        ...this.#section(waiting.length > 0 ? 'Waiting for you' : 'Nothing needs you', waiting),
        ...(finished.length > 0 ? this.#section('Finished', finished) : []),
        ...(unread.length > 0 ? this.#section('Unread mail', unread) : []),
        { label: 'Show Muster', click: () => this.#show() },
        { label: 'Quit', click: () => app.quit() },
      ]),
    )
  }

  #section(heading: string, matters: Matter[]): MenuItemConstructorOptions[] {
    const entry = (label: string, matter: Matter): MenuItemConstructorOptions => ({
      label: escapeMenuLabel(label),
      click: () => this.#show(matter),
    })
    const next = matters[MAX_ENTRIES]
    return [
      { label: heading, enabled: false },
      ...matters.slice(0, MAX_ENTRIES).map((matter) => entry(lineOf(matter), matter)),
      ...(next ? [entry(`and ${matters.length - MAX_ENTRIES} more`, next)] : []),
      { type: 'separator' },
    ]
  }
}

function iconFor(matters: Matter[]): Electron.NativeImage {
  const name = matters.some(waits) ? 'waiting' : matters.length > 0 ? 'finished' : 'calm'
  const png = readFileSync(assetPath(`tray-${name}.png`))
  // A Linux panel scales the picture to fit, and the menu bar of macOS does not.
  return nativeImage.createFromBuffer(png, { scaleFactor: process.platform === 'darwin' ? 2 : 1 })
}
