import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/**
 * Searched for, because this module also runs from inside the demo's bundle in `dist/`.
 * @param {string} folder
 * @returns {string}
 */
function findRoot(folder) {
  if (existsSync(join(folder, 'package.json'))) return folder
  if (dirname(folder) === folder) throw new Error('Muster was run outside its checkout.')
  return findRoot(dirname(folder))
}

export const ROOT = findRoot(dirname(fileURLToPath(import.meta.url)))

/** Downloads that git ignores. Deleting the folder is always safe. */
export const CACHE = join(ROOT, '.cache')
