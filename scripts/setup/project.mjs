import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/**
 * Searched for, because this module also runs from inside bundles in `dist/`.
 * @param {string} folder
 * @returns {string}
 */
function findRoot(folder) {
  if (existsSync(join(folder, 'package.json'))) return folder
  if (dirname(folder) === folder) throw new Error('Muster was run outside its checkout.')
  return findRoot(dirname(folder))
}

export const ROOT = findRoot(dirname(fileURLToPath(import.meta.url)))

/** Otherwise it is an installed copy, whose folder may not be the user's to write to. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'scripts'))

/** Downloads. Deleting the folder is always safe. */
export const CACHE = IS_CHECKOUT
  ? join(ROOT, '.cache')
  : join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster')
