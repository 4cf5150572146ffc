import type { Command } from 'commander'
import { messageOf, Refusal } from '#shared/refusal'
import type { Installation } from '#shared/runtime'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { loginEnvironment } from '../engine/environment/login'
import { findProgram } from '../engine/environment/programs'
import { resolveHome } from '../engine/home'
import { inspectRuntimes } from '../engine/runtimes/binaries'
import { readSettings } from '../engine/settings/parse'
import { MIGRATIONS } from '../engine/store/migrations'
import { refuseNewer } from '../engine/store/newer'
import { findTmux } from '../engine/tmux/install'
import { withEngine } from './connection'
import { findElectron } from './hosts'
import { dataCommand, type JsonOption, print, table } from './output'

/** `warn` limits what Muster can do here; `fail` leaves it unable to run any peer. */
interface Check {
  name: string
  status: 'ok' | 'warn' | 'fail'
  detail: string
}

const check = (name: string, status: Check['status'], detail: string): Check => ({
  name,
  status,
  detail,
})

function checkSettings(): { settings: Settings; result: Check } {
  const path = resolveHome(process.env).settings
  try {
    const { settings, problems } = readSettings(path)
    return {
      settings,
      result: check('settings', problems.length > 0 ? 'warn' : 'ok', problems.join(' ') || path),
    }
  } catch (error) {
    return { settings: DEFAULT_SETTINGS, result: check('settings', 'warn', messageOf(error)) }
  }
}

/** An engine that runs knows best. With none, the file is only read, as bytes. */
async function checkDatabase(): Promise<Check> {
  const { database } = resolveHome(process.env)
  const warn = (detail: string): Check => check('database', 'warn', detail)
  const status = await withEngine((client) => client.call('store.status', {})).catch(() => null)
  if (status?.diskFull) return warn('its disk is full')
  if (status?.offer) return warn('it was damaged, and a restore is on offer: muster backup')
  try {
    const damage = status ? null : refuseNewer(database, MIGRATIONS).damage
    return damage
      ? warn(`it is damaged (${damage}); the next engine sets it aside`)
      : check('database', 'ok', database)
  } catch (error) {
    return check('database', 'fail', messageOf(error))
  }
}

function checkRuntime(installation: Installation): Check {
  if (!installation.found) return check(installation.runtime, 'warn', installation.problem)
  const { runtime, path, version, testedVersion, loggedIn } = installation
  const tested = version === testedVersion ? 'the tested version' : `tested with ${testedVersion}`
  const login =
    loggedIn === null
      ? 'login unknown'
      : loggedIn
        ? 'logged in'
        : 'not logged in: run it once and log in'
  const detail = `${version ?? 'version unknown'} (${tested}) at ${path}, ${login}`
  return check(runtime, version && loggedIn !== false ? 'ok' : 'warn', detail)
}

async function runChecks(): Promise<Check[]> {
  const { settings, result } = checkSettings()
  const [tmux, login, runtimes, engine] = await Promise.all([
    findTmux().then(
      ({ version, path }) => check('tmux', 'ok', `${version} at ${path}`),
      (error: unknown) => check('tmux', 'fail', messageOf(error)),
    ),
    loginEnvironment(),
    inspectRuntimes(settings),
    withEngine((client) => client.call('engine.info', {})).then(
      ({ version, pid, host }) => check('engine', 'ok', `${version}, pid ${pid} (${host})`),
      (error: unknown) =>
        error instanceof Refusal && error.code === 'no-engine'
          ? check('engine', 'ok', 'not running')
          : check('engine', 'warn', messageOf(error)),
    ),
  ])
  const present = (name: string, path: string | null, without: string): Check =>
    check(name, path ? 'ok' : 'warn', path ?? without)
  return [
    tmux,
    check('shell', login.problem ? 'warn' : 'ok', login.problem ?? 'its environment is readable'),
    present('curl', findProgram('curl', login.env), 'not found; approval cards need it'),
    ...runtimes.map(checkRuntime),
    present(
      'electron',
      findElectron(),
      'not found; the window needs it, and `npm run build` gets it',
    ),
    result,
    await checkDatabase(),
    engine,
  ]
}

export function addDoctorCommand(program: Command): void {
  dataCommand(program, 'doctor', 'check tmux, the runtimes, their versions and logins').action(
    async (options: JsonOption) => {
      const checks = await runChecks()
      const rows = checks.map(({ name, status, detail }) => [name, status, detail])
      print(options, checks, table(['CHECK', 'STATUS', ''], rows))
      const failed = checks.find(({ status }) => status === 'fail')
      if (failed) throw new Refusal('failed', failed.detail)
    },
  )
}
