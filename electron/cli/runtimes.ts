import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { Refusal } from '#shared/refusal'
import { devDependencies } from '../../package.json'
import { isExecutable } from '../engine/environment/programs'
import { runInForeground } from './child'

export const DIST = import.meta.dirname
export const ROOT = join(DIST, '..')

const IS_PACKAGED = ROOT.endsWith('.asar')

/** What runs this command line, given the path of its script. */
export function ownCommand(script: string): string[] {
  return IS_PACKAGED ? [join(ROOT, '..', 'bin', 'muster')] : [process.execPath, '--', script]
}

/** Where set-up puts it: in a checkout, or for a copy that npm installed, in the user's cache. */
function electronFolders(): string[] {
  const official = 'node_modules/electron/dist'
  if (existsSync(join(ROOT, 'scripts')))
    return [join(ROOT, official), join(ROOT, '.cache/electron')]
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster')
  return [join(cache, `electron-${devDependencies.electron}`, official), join(cache, 'electron')]
}

export function findElectron(): string | null {
  if (IS_PACKAGED) return process.execPath
  const binary = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron'
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const folders = override ? [override] : electronFolders()
  return folders.map((folder) => join(folder, binary)).find(isExecutable) ?? null
}

/** Downloads it the first time. */
export function requireElectron(purpose: string): string {
  const getter = join(DIST, 'get-electron.js')
  if (!findElectron() && !process.env.ELECTRON_OVERRIDE_DIST_PATH && existsSync(getter))
    spawnSync(process.execPath, [getter], { stdio: ['ignore', 2, 2] })
  const electron = findElectron()
  if (electron) return electron
  throw new Refusal(
    'not-found',
    `${purpose}. Unpack an Electron release, and set ELECTRON_OVERRIDE_DIST_PATH to its folder.`,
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
