import type { IncomingMessage, ServerResponse } from 'node:http'
import { gzipSync } from 'node:zlib'
import { contentPolicy, openPageFiles } from '../../page-files'

/** Gives the server of the built page. It holds nothing of the fleet, so it needs no pairing. */
export function servePages(
  folder: string,
): (request: IncomingMessage, response: ServerResponse, origin: string) => boolean {
  const read = openPageFiles(folder)
  const packed = new Map<string, Buffer>()
  return ({ url = '', headers }, response, origin) => {
    const [path = ''] = url.split('?')
    const file = read(path === '/' ? '/phone.html' : path)
    if (!file) return false
    const isText = file.mimeType.startsWith('text/')
    const pack = isText && /\bgzip\b/.test(headers['accept-encoding'] ?? '')
    if (pack && !packed.has(path)) packed.set(path, gzipSync(file.data))
    response.writeHead(200, {
      'Content-Type': isText ? `${file.mimeType}; charset=utf-8` : file.mimeType,
      // Some browsers do not count a WebSocket as 'self'.
      'Content-Security-Policy': contentPolicy("'self'", `'self' ${origin.replace(/^http/, 'ws')}`),
      'Cache-Control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
      'Referrer-Policy': 'same-origin',
      Vary: 'Accept-Encoding',
      ...(pack && { 'Content-Encoding': 'gzip' }),
    })
    response.end(pack ? packed.get(path) : file.data)
    return true
  }
}
