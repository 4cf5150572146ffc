import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appArguments, sandboxAdvice } from '../../scripts/setup/app-launch.mjs'
import type { Electron } from '../../scripts/setup/electron.mjs'
import type { Environment } from '../world/environment'
import type { Scratch } from '../world/scratch'

/** How a window ends when a person ends it, as opposed to a crash. */
const DELIBERATE_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Runs a second instance of the app. Resolves when it is closed, and rejects if it fails. */
export async function runWindow(
  electron: Electron,
  scratch: Scratch,
  env: Environment,
  switches: string[],
): Promise<void> {
  const app = spawn(electron.binary, [...appArguments(), ...switches], {
    cwd: scratch.home,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  scratch.adopt(app.pid)
  let lastWords = ''
  app.stderr.setEncoding('utf8').on('data', (text: string) => {
    lastWords = text.trim().split('\n').at(-1) || lastWords
  })
  const [status, signal] = await once(app, 'exit')
  if (status === 0 || DELIBERATE_SIGNALS.includes(signal)) return
  const cause = sandboxAdvice(electron) ?? lastWords
  throw new Error(`The demo's window ended with ${signal ?? `status ${status}`}. ${cause}`)
}
