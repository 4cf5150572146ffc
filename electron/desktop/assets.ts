import { join } from 'node:path'
import { app } from 'electron'

/** A real path, which other programs can read. A package keeps these beside its archive. */
export function assetPath(name: string): string {
  return join(app.getAppPath().replace(/\.asar$/, '.asar.unpacked'), 'assets', name)
}
