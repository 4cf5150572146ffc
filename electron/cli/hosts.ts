import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { isExecutable } from '../engine/environment/programs'
import { resolveHome } from '../engine/home'
import { runInForeground } from './child'
import { withEngine } from './connection'

const DIST = import.meta.dirname
const ROOT = join(DIST, '..')

/** A window that cannot open has said so by then. */
const WINDOW_FAILS_WITHIN_MS = 1500
const SHUTDOWN = { tries: 100, everyMs: 20 }

export function findElectron(): string | null {
  const binary = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron'
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const folders = override
    ? [override]
    : [join(ROOT, 'node_modules/electron/dist'), join(ROOT, '.cache/electron')]
  return folders.map((folder) => join(folder, binary)).find(isExecutable) ?? null
}

function requireElectron(purpose: string): string {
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

export async function openWindow(): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Refusal(
      'failed',
      'There is no display. Run `muster serve` for the engine alone, or `xvfb-run muster`.',
    )
  }
  const electron = requireElectron('The window needs Electron, which is not found')
  const home = resolveHome(process.env)
  home.prepare()
  const logPath = join(home.root, 'window.log')
  const log = openSync(logPath, 'w')
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env
  const args = process.getuid?.() === 0 ? [ROOT, '--no-sandbox'] : [ROOT]
  const child = spawn(electron, args, { env, detached: true, stdio: ['ignore', log, log] })
  closeSync(log)
  const [status] = await Promise.race([once(child, 'exit'), sleep(WINDOW_FAILS_WITHIN_MS, [0])])
  child.unref()
  if (status !== 0)
    throw new Refusal('failed', `The window did not open. The reason is in ${logPath}.`)
}

export function addHostCommands(program: Command): void {
  program
    .command('serve')
    .description('run the engine in the foreground, with no window')
    .action(async () => {
      const runtime = hasSqlite()
        ? process.execPath
        : requireElectron(
            'The engine needs a Node whose SQLite has FTS5, or Electron, and neither is found',
          )
      const argv = [runtime, '--disable-warning=ExperimentalWarning', join(DIST, 'serve.js')]
      await runInForeground(argv, { ...process.env, ELECTRON_RUN_AS_NODE: '1' }, { tied: true })
    })

  program
    .command('shutdown')
    .description('end the engine, and its window if it has one; peers go on running')
    .action(async () => {
      await withEngine(async (engine) => {
        await engine.call('engine.shutdown', {})
        await engine.closed
      })
      const pidFile = resolveHome(process.env).runFile('engine.pid')
      for (let tries = 0; tries < SHUTDOWN.tries && existsSync(pidFile); tries++)
        await sleep(SHUTDOWN.everyMs)
    })
}
