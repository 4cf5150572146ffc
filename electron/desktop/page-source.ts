import { protocol, session } from 'electron'
import { Refusal } from '#shared/refusal'
import { contentPolicy, openPageFiles } from '../page-files'

// The page has a scheme of its own because under `file:`, 'self' would mean every file on disk.
const SCHEME = 'muster'
/** Chromium's number for it. */
const FILE_NOT_FOUND = -6
const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/

export function pageUrl(devUrl: string | undefined): URL {
  if (!devUrl) return new URL(`${SCHEME}://app/index.html`)
  if (LOOPBACK.test(devUrl)) return new URL(devUrl)
  throw new Refusal('invalid', `MUSTER_DEV_URL must be an http address on loopback, not ${devUrl}`)
}

/** Must be called before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
}

/** Serves the built page from `folder`, or lets the dev server do it, under one content policy. */
export function servePageFiles(folder: string, url: URL): void {
  if (url.protocol === 'http:') {
    // Hot reload needs an inline script and a socket.
    const policy = contentPolicy("'self' 'unsafe-inline'", `'self' ws://${url.host}`)
    session.defaultSession.webRequest.onHeadersReceived(({ responseHeaders }, respond) =>
      respond({ responseHeaders: { ...responseHeaders, 'Content-Security-Policy': [policy] } }),
    )
    return
  }
  const headers = { 'Content-Security-Policy': contentPolicy("'self'", "'none'") }
  const read = openPageFiles(folder)
  // Its successor, `protocol.handle`, loads all of Node's `fetch` before the first byte.
  protocol.registerBufferProtocol(SCHEME, (request, respond) => {
    const file = read(new URL(request.url).pathname)
    respond(file ? { ...file, charset: 'utf-8', headers } : { error: FILE_NOT_FOUND })
  })
}
