import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, existsSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { resolveHome } from '../engine/home'
import { withEngine } from './connection'
import { ROOT, requireElectron, runBundle } from './runtimes'

/** A window that cannot open has said so by then. */
const WINDOW_FAILS_WITHIN_MS = 1500
const SHUTDOWN = { tries: 100, everyMs: 20 }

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

export function addEngineCommands(program: Command): void {
  program
    .command('serve')
    .description('run the engine in the foreground, with no window')
    .option('--service', 'take over from a background engine, and wait for any other to end')
    .action(({ service }: { service?: boolean }) =>
      runBundle('serve.js', ...(service ? ['--service'] : [])),
    )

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
