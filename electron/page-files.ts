import { fstatSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs'
import { extname, join } from 'node:path'

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff': 'font/woff',
  '.woff2': 'font/woff2',
}
const CODE = new Set(['.html', '.js', '.css'])

export interface PageFile {
  data: Buffer
  mimeType: string
}

/**
 * Gives a reader of the built page, by a URL's path. The page loads some views long after it has
 * started, so its code is held open: a window goes on running its own build after an upgrade.
 */
export function openPageFiles(folder: string): (path: string) => PageFile | null {
  const readers = new Map<string, () => PageFile>()
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    const file = join(folder, name)
    const mimeType = TYPES[extname(name)]
    if (!mimeType) continue
    const held = CODE.has(extname(name)) ? openSync(file, 'r') : null
    readers.set(`/${name}`, () => ({
      mimeType,
      data: held === null ? readFileSync(file) : readWhole(held),
    }))
  }
  return (path) => {
    try {
      return readers.get(path)?.() ?? null
    } catch {
      // A font that a later build has dropped.
      return null
    }
  }
}

function readWhole(descriptor: number): Buffer {
  const data = Buffer.allocUnsafeSlow(fstatSync(descriptor).size)
  return data.subarray(0, readSync(descriptor, data, { position: 0 }))
}

export function contentPolicy(scripts: string, connections: string): string {
  return [
    "default-src 'none'",
    `script-src ${scripts}`,
    `connect-src ${connections}`,
    // xterm.js writes its colours and cell sizes into style elements.
    "style-src 'self' 'unsafe-inline'",
    "font-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ')
}
