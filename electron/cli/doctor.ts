import type { Command } from 'commander'
import type { Check } from '#shared/host'
import { isRefusal, messageOf, Refusal } from '#shared/refusal'
import { DEFAULT_SETTINGS, type Settings } from '#shared/settings'
import { buildId } from '../engine/build'
import { loginEnvironment } from '../engine/environment/login'
import { findProgram } from '../engine/environment/programs'
import { resolveHome } from '../engine/home'
import { check, checkRuntime } from '../engine/hosts/checks'
import { inspectRuntimes } from '../engine/runtimes/binaries'
import { readSettings } from '../engine/settings/parse'
import { MIGRATIONS } from '../engine/store/migrations'
import { refuseNewer } from '../engine/store/newer'
import { findTmux } from '../engine/tmux/install'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'
import { gatherReport } from './report'
import { findElectron } from './runtimes'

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
      ({ version, build, pid, host }) => {
        const detail = `${version}, pid ${pid} (${host})`
        return build === buildId()
          ? check('engine', 'ok', detail)
          : check(
              'engine',
              'warn',
              `${detail}, of another build. End it with \`muster shutdown\`, and start this one; peers go on`,
            )
      },
      (error: unknown) =>
        isRefusal(error, 'no-engine')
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
      'not found; the window needs it, and `muster` downloads it',
    ),
    result,
    await checkDatabase(),
    engine,
  ]
}

export function describeChecks(checks: Check[]): string {
  return table(
    ['CHECK', 'STATUS', ''],
    checks.map(({ name, status, detail }) => [name, status, detail]),
  )
}

export function addDoctorCommand(program: Command): void {
  dataCommand(program, 'doctor', 'check tmux, the runtimes, their versions and logins')
    .option('--report', 'print what a bug report needs, as JSON, with secrets removed')
    .action(async (options: JsonOption & { report?: boolean }) => {
      const checks = await runChecks()
      if (options.report)
        return print({ json: true }, await gatherReport(checks, checkSettings().settings), '')
      print(options, checks, describeChecks(checks))
      const failed = checks.find(({ status }) => status === 'fail')
      if (failed) throw new Refusal('failed', failed.detail)
    })
}
