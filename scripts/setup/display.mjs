import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statusOf } from './programs.mjs'
import { SetupError } from './task.mjs'

const SCREEN = '1920x1200x24'

/**
 * @param {string} command What the user typed, such as `npm start`.
 * @param {NodeJS.ProcessEnv} env
 * @param {string} platform
 * @returns {void}
 */
export function requireDisplay(command, env = process.env, platform = process.platform) {
  if (platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY) return
  throw new SetupError(
    [
      'There is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set.',
      '  "muster serve" runs the engine with no window:  dist/cli.js serve',
      `  xvfb-run gives the window a virtual display:    xvfb-run -a ${command}`,
    ].join('\n'),
  )
}

/**
 * On Linux, gives `body` an X server of its own, so that no window takes the user's focus or
 * clipboard. Elsewhere there is only the real screen.
 * @template T
 * @param {(env: NodeJS.ProcessEnv) => Promise<T>} body Gets the variables to add.
 * @returns {Promise<T>}
 */
export async function withVirtualDisplay(body) {
  if (process.platform !== 'linux') return body({})
  // Xvfb picks a free number and prints it once it accepts clients, so parallel runs cannot race.
  const args = ['-displayfd', '1', '-screen', '0', SCREEN, '-nolisten', 'tcp', '-noreset']
  const server = spawn('Xvfb', args, { stdio: ['ignore', 'pipe', 'pipe'] })
  let complaints = ''
  server.stderr.on('data', (text) => {
    complaints += text
  })
  const ended = statusOf(server)
  const number = await Promise.race([once(server.stdout, 'data'), ended.then(() => null)])
  if (number === null) throw new SetupError(`Xvfb did not start:\n${complaints.trim()}`)
  const endAtExit = () => void server.kill()
  process.once('exit', endAtExit)
  try {
    return await body({
      DISPLAY: `:${String(number[0]).trim()}`,
      WAYLAND_DISPLAY: undefined,
      XDG_SESSION_TYPE: 'x11',
    })
  } finally {
    process.off('exit', endAtExit)
    server.kill()
    await ended
  }
}

/**
 * Sets variables, such as a display's, in this process. One that is `undefined` is removed.
 * @param {NodeJS.ProcessEnv} variables
 * @returns {void}
 */
export function applyVariables(variables) {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name]
    else process.env[name] = value
  }
}
