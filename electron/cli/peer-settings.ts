import { type Command, Option } from 'commander'
import { adapterFor, adapters } from '#adapters/registry'
import { splitName } from '#shared/host'
import { DEFAULT_CONFIG, type Peer } from '#shared/peer'
import { warningsAbout } from '#shared/preflight'
import { messageOf, Refusal } from '#shared/refusal'
import { describePowers, type RouterOffer } from '#shared/router'
import { withFullStop } from '#shared/visible-text'
import { absolute } from './arguments'
import { fetchPeer, withEngine } from './connection'
import { dataCommand, type JsonOption, print, warn } from './output'
import { checkUsage, type SettingOptions, settingsFrom, withSettingOptions } from './peer-options'
import { peerRow } from './peers'
import { type WorktreeOptions, withWorktreeOptions, worktreeFrom } from './worktree-options'

interface AddOptions extends SettingOptions, WorktreeOptions, JsonOption {
  runtime: string
  resume?: string
  workspace?: string
  clone?: boolean
}

interface SetOptions extends SettingOptions, JsonOption {
  name?: string
}

export function addSettingCommands(program: Command): void {
  const adding = withSettingOptions(
    dataCommand(
      program,
      'add <name> [args...]',
      'record a peer; after --, its program or extra arguments',
    )
      .requiredOption('--runtime <runtime>', adapters.map(({ runtime }) => runtime.id).join(', '))
      .option('--cwd <dir>', 'the folder that it works in; a router needs none'),
  )
  withWorktreeOptions(adding)
    .addOption(
      new Option(
        '--workspace <name>',
        'in the place of --cwd; a peer named HOST/NAME needs one',
      ).conflicts('cwd'),
    )
    .option('--clone', "in a fresh clone of that workspace's origin")
    .option('--resume <session-id>', 'adopt a conversation begun elsewhere')
    .action(add)

  withSettingOptions(
    dataCommand(program, 'set <name> [args...]', "change a peer's settings; those not given stay")
      .option('--name <name>', 'a new name')
      .option('--cwd <dir>', 'the folder that it works in'),
    { removable: true },
  ).action(set)
}

function warnOfItems(peer: Peer): void {
  warn(warningsAbout(peer, adapterFor(peer.runtime).runtime))
}

async function add(
  name: string,
  args: string[],
  options: AddOptions,
  command: Command,
): Promise<void> {
  checkUsage(args, options, command)
  const { runtime, resume } = options
  const offer = adapters.find((adapter) => adapter.runtime.id === runtime)?.runtime.router
  const { host, own } = splitName(name)
  const workspace =
    options.workspace === undefined ? undefined : { name: options.workspace, clone: options.clone }
  if (!workspace && (options.clone || name !== own))
    command.error(`error: ${options.clone ? '--clone' : 'a peer on a host'} needs --workspace`)
  const cwd = options.cwd ?? (workspace ? '/' : offer && '~')
  if (cwd === undefined) command.error("error: required option '--cwd <dir>' not specified")
  const peer = await withEngine(async (engine) => {
    const settings = await settingsFrom(engine, options, { ...DEFAULT_CONFIG, runtime })
    const worktree = await worktreeFrom(engine, options)
    return engine.call(
      'peer.add',
      { ...settings, worktree, workspace, name: own, runtime, cwd: absolute(cwd), args, resume },
      host,
    )
  })
  if (offer) return startRouter(peer, offer, options)
  if (options.item) warnOfItems(peer)
  const next = peer.presence === 'always-on' ? 'It starts with the engine, or now' : 'Start it'
  print(
    options,
    peerRow(peer),
    `${name} is added${options.worktree || workspace ? ` in ${peer.cwd}` : ''}. ${next} with: muster start ${name}`,
  )
}

/** To add a router is to turn it on. */
async function startRouter(
  { id, name }: Peer,
  offer: RouterOffer,
  options: JsonOption,
): Promise<void> {
  const peer = await withEngine((engine) => engine.call('peer.start', { peer: id })).catch(
    (error: unknown) => {
      const remedy = `It is added all the same. Correct it with: muster set ${name}, then: muster start ${name}`
      throw new Refusal('failed', `${messageOf(error)} ${remedy}`)
    },
  )
  const lines = [
    `${name} is on.${peer.report ? ` ${withFullStop(peer.report.detail)}` : ''}`,
    peer.powers.length > 0 && `It may ${describePowers(peer.powers)}.`,
    offer.pairs && `Pair ${offer.pairs} with: muster device pair ${name}`,
  ]
  print(options, peerRow(peer), lines.filter(Boolean).join(' '))
}

async function set(
  name: string,
  args: string[],
  options: SetOptions,
  command: Command,
): Promise<void> {
  checkUsage(args, options, command)
  const newArgs = process.argv.includes('--') ? args : undefined
  if (!newArgs && Object.keys(options).every((key) => key === 'json'))
    command.error('error: give a setting to change; --help lists them')
  const peer = await withEngine(async (engine) => {
    const before = await fetchPeer(engine, name)
    const own = { ...before, ...before.ownSettings }
    const { envFile, secret, ...settings } = await settingsFrom(engine, options, own)
    const changes = {
      ...settings,
      name: options.name && splitName(options.name).own,
      args: newArgs,
    }
    const after = await engine.call('peer.update', { peer: before.id, changes, envFile, secret })
    const kept = options.item || null
    const dropped = kept ? before.items.filter((item) => !kept.includes(item.name)) : []
    warn(
      dropped.map(
        (item) => `${after.name} no longer has ${item.name}: --item gives the whole list.`,
      ),
    )
    return after
  })
  if (options.item) warnOfItems(peer)
  const later = peer.restartNeeded
    ? ` It runs on its earlier settings until: muster restart ${peer.name}`
    : ''
  print(options, peerRow(peer), `${peer.name} is changed.${later}`)
}
