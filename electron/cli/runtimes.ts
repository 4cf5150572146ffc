import { join } from 'node:path'
import { Refusal } from '#shared/refusal'
import { isExecutable } from '../engine/environment/programs'
import { runInForeground } from './child'

export const DIST = import.meta.dirname
export const ROOT = join(DIST, '..')

export function findElectron(): string | null {
  const binary = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron'
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const folders = override
    ? [override]
    : [join(ROOT, 'node_modules/electron/dist'), join(ROOT, '.cache/electron')]
  return folders.map((folder) => join(folder, binary)).find(isExecutable) ?? null
}

export function requireElectron(purpose: string): string {
  const electron = findElectron()
  if (electron) return electron
  throw new Refusal(
    'not-found',
    `${purpose}. Run \`npm run build\` in ${ROOT}, or set ELECTRON_OVERRIDE_DIST_PATH.`,
  )
}

/** The engine needs `node:sqlite` with FTS5, which its first releases were built without. */
function hasSqlite(): boolean {
  // Loading it would print that it is experimental.
  process.removeAllListeners('warning')
  try {
    const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(':memory:')
    database.exec('CREATE VIRTUAL TABLE probe USING fts5 (text)')
    database.close()
    return true
  } catch {
    return false
  }
}

/** Runs a bundle that needs more than Node 20 in this process's place, until either ends. */
export function runBundle(file: string, ...args: string[]): Promise<void> {
  const runtime = hasSqlite()
    ? process.execPath
    : requireElectron(
        'The engine needs a Node whose SQLite has FTS5, or Electron, and neither is found',
      )
  const argv = [runtime, '--disable-warning=ExperimentalWarning', join(DIST, file), ...args]
  return runInForeground(argv, { ...process.env, ELECTRON_RUN_AS_NODE: '1' }, { tied: true })
}
