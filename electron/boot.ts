import { createRequire, enableCompileCache, flushCompileCache } from 'node:module'
import { join } from 'node:path'
import { homeRoot, windowFolder } from './engine/home-root'

// Electron's entry. A code cache serves only the files that load after it is turned on.

/** Writing the cache can wait until the window is in use. */
const CACHE_WRITTEN_AFTER_MS = 1000

const folder = windowFolder(homeRoot(process.env))
try {
  // An import of `node:fs` would load all that its getters lead to.
  process.getBuiltinModule('node:fs').mkdirSync(folder, { recursive: true, mode: 0o700 })
  enableCompileCache(join(folder, 'compiled'))
  setTimeout(flushCompileCache, CACHE_WRITTEN_AFTER_MS)
} catch {
  // The app will say what is wrong with its home.
}
createRequire(import.meta.url)('./desktop.cjs')
