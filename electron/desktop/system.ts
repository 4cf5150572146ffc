import { writeFile } from 'node:fs/promises'
import { type BrowserWindow, clipboard, dialog, type OpenDialogOptions, shell } from 'electron'
import type { CallParams } from '#shared/desktop'
import type { Page } from './page'

/** The system's pickers, browser and clipboard, and whether it shows the window. */
export function serveSystem(page: Page, window: BrowserWindow): void {
  const picker =
    (properties: OpenDialogOptions['properties']) =>
    async ({ title, start }: CallParams<'pick.folder'>): Promise<string | null> => {
      const options = { properties, ...(title && { title }), ...(start && { defaultPath: start }) }
      const { canceled, filePaths } = await dialog.showOpenDialog(window, options)
      return canceled ? null : (filePaths[0] ?? null)
    }
  page.handle('pick.folder', picker(['openDirectory', 'createDirectory']))
  page.handle('pick.file', picker(['openFile', 'showHiddenFiles']))
  page.handle('file.save', async ({ title, name, text }) => {
    const { canceled, filePath } = await dialog.showSaveDialog(window, { title, defaultPath: name })
    if (canceled) return null
    await writeFile(filePath, text, { mode: 0o600 })
    return filePath
  })
  page.handle('browser.open', ({ url }) => shell.openExternal(new URL(url).href))
  page.handle('clipboard.write', ({ text }) => clipboard.writeText(text))
  page.handle('clipboard.paste', () => window.webContents.paste())

  // A minimized window counts as shown, so that its terminals keep their place in the history.
  const isShown = (): boolean => window.isVisible() || window.isMinimized()
  const tell = (): void => page.emit('window.shown', { shown: isShown() })
  page.handle('window.isShown', isShown)
  window.on('show', tell).on('hide', tell).on('restore', tell)
}
