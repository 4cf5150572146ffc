import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app } from 'electron'

/**
 * The Electron from conda-forge has no GL library that Chromium can load. Its GPU process would
 * start and die several times as the window opens, which can leave the page unpainted.
 */
export function skipBrokenGraphics(): void {
  const library = join(dirname(process.execPath), 'libGLESv2.so')
  if (existsSync(`${library}.2`) && !existsSync(library))
    app.commandLine.appendSwitch('disable-gpu')
}
