import { lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Command } from 'commander'
import { Refusal } from '#shared/refusal'
import { writeWhole } from '../../engine/files/replace'
import { resolveHome } from '../../engine/home'
import { lastWords, type Ran, runBounded } from '../../engine/processes/bounded'
import { dataCommand, defaultCommand, type JsonOption, print, warn } from '../output'
import { DIST, ownCommand } from '../runtimes'
import { isOurs } from './definition'
import { type Manager, managerOf } from './managers'

type Options = JsonOption & { relay?: boolean }

const BOUNDS = { maxBytes: 1024 * 1024, limitMs: 120_000 }

function managerFor({ relay }: Options): Manager {
  const home = resolveHome(process.env)
  // On a host, the link follows the console's upgrades.
  const dist = basename(dirname(DIST)) === 'engines' ? join(dirname(DIST), 'current') : DIST
  const { ELECTRON_OVERRIDE_DIST_PATH } = process.env
  return managerOf({
    name: relay ? 'muster-relay' : 'muster',
    description: relay ? "Muster's relay" : "Muster's engine",
    argv: [
      ...ownCommand(join(dist, 'cli.js')),
      ...(relay ? ['relay', 'run'] : ['serve', '--service']),
    ],
    env: {
      MUSTER_HOME: home.root,
      ...(ELECTRON_OVERRIDE_DIST_PATH && { ELECTRON_OVERRIDE_DIST_PATH }),
    },
    log: join(home.root, relay ? 'relay.log' : 'serve.log'),
  })
}

function run(argv: string[]): Promise<Ran> {
  const env = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, value]],
    ),
  )
  return runBounded({ argv, cwd: '/', env, ...BOUNDS })
}

/** The first failure, in words. */
async function runAll(commands: string[][]): Promise<string | null> {
  for (const argv of commands) {
    const ran = await run(argv)
    if (ran.exit !== 0)
      return `\`${argv.join(' ')}\` failed: ${lastWords(ran) || `status ${ran.exit}`}`
  }
  return null
}

/** A link is somebody's own arrangement, such as a masked unit. */
function standingOf({ path }: Manager): 'absent' | 'ours' | 'foreign' {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (!stats) return 'absent'
  return stats.isFile() && isOurs(readFileSync(path, 'utf8')) ? 'ours' : 'foreign'
}

function refuseForeign(manager: Manager): void {
  if (standingOf(manager) !== 'foreign') return
  throw new Refusal(
    'conflict',
    `${manager.path} was not written by Muster, or has been edited, so it is left alone. Move it away first.`,
  )
}

async function report(manager: Manager, options: Options): Promise<void> {
  const { path, ask, running: pattern, linger } = manager
  const file = standingOf(manager)
  const running = file !== 'absent' && pattern.test((await run(ask)).stdout)
  const lingers =
    linger && file !== 'absent' ? (await run(linger.ask)).stdout.includes('Linger=yes') : null
  const whose = file === 'foreign' ? ', which Muster did not write' : ''
  const lines = [
    file === 'absent'
      ? 'The service is not installed.'
      : `The service ${running ? 'runs' : 'does not run'}, from ${path}${whose}.`,
    lingers === false &&
      `It ends when you log out. To keep it, run this, which may need sudo:\n  ${linger?.command}`,
  ]
  print(options, { path, file, running, lingers }, lines.filter(Boolean).join('\n'))
}

export function addServiceCommands(program: Command): void {
  const group = program
    .command('service')
    .description('keep the engine running, as a systemd user unit or a LaunchAgent')
  const either = (command: Command): Command =>
    command.option('--relay', "the relay's service, and not the engine's")

  either(defaultCommand(group, 'status', 'say whether it is installed and runs')).action(
    (options: Options) => report(managerFor(options), options),
  )

  either(
    dataCommand(
      group,
      'install',
      'write its definition, and start or restart it; peers go on running',
    ),
  ).action(async (options: Options) => {
    const manager = managerFor(options)
    refuseForeign(manager)
    resolveHome(process.env).prepare()
    mkdirSync(dirname(manager.path), { recursive: true })
    writeWhole(manager.path, manager.text, 0o644)
    await runAll(manager.before)
    const failure = await runAll(manager.start)
    if (failure) {
      const remedy = manager.linger
        ? ` If you have no user session, run \`${manager.linger.command}\`, and try again.`
        : ''
      throw new Refusal('failed', `${manager.path} is written, but ${failure}.${remedy}`)
    }
    await report(manager, options)
  })

  either(
    dataCommand(group, 'uninstall', 'stop it and remove its definition; peers go on running'),
  ).action(async (options: Options) => {
    const manager = managerFor(options)
    refuseForeign(manager)
    if (standingOf(manager) === 'ours') {
      const failure = await runAll(manager.stop)
      if (failure) warn([failure])
      rmSync(manager.path)
      await runAll(manager.after)
    }
    await report(manager, options)
  })
}
