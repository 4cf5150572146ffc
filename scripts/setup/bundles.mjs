import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run, tool } from './programs.mjs'
import { ROOT } from './project.mjs'
import { announce, SetupError } from './task.mjs'

const SOURCES = [
  'adapters',
  'assets',
  'e2e/demo',
  'e2e/model',
  'e2e/world',
  'electron',
  'renderer',
  'scripts/get-electron.mjs',
  'scripts/setup',
  'shared',
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
  'vite.config.ts',
]

const STAMP = join(ROOT, 'dist', '.sources')

/**
 * By content, because switching branches changes times but often not what would be built.
 * @param {string} root
 * @returns {string}
 */
export function fingerprint(root) {
  const hash = createHash('sha256')
  /** @param {string} path */
  const add = (path) => {
    const stats = statSync(join(root, path), { throwIfNoEntry: false })
    if (stats?.isDirectory()) {
      for (const name of readdirSync(join(root, path)).sort()) add(join(path, name))
    } else if (stats && !/\.test\.tsx?$/.test(path)) {
      hash.update(`${path}\0${stats.size}\0`).update(readFileSync(join(root, path)))
    }
  }
  SOURCES.forEach(add)
  return hash.digest('hex')
}

/**
 * Call before writing to `dist/`, so that what is there does not pass for a finished build.
 * @returns {void}
 */
export function forgetBuild() {
  rmSync(STAMP, { force: true })
}

/** @returns {Promise<void>} */
export async function buildBundles() {
  announce('Building')
  const sources = fingerprint(ROOT)
  forgetBuild()
  const status = await run(process.execPath, [tool('vite'), 'build', '--logLevel', 'warn'])
  if (status !== 0) throw new SetupError('The build failed; the errors are above.')
  writeFileSync(STAMP, sources)
}

/** @returns {Promise<void>} */
export async function ensureBundles() {
  const current = existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint(ROOT)
  if (!current) await buildBundles()
}
