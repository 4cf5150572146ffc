import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import { adapterFor } from '#adapters/registry'
import { suggestName } from '#shared/names'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import { describeSetup, type Preflight } from '#shared/preflight'
import { presetNamed } from '#shared/preset'
import type { Client } from '#shared/protocol/client'
import type { Params } from '#shared/protocol/commands'
import { isRefusal, messageOf, Refusal } from '#shared/refusal'
import { readableLine } from '#shared/shell'
import { visibleText } from '#shared/visible-text'
import { describeWorktree } from '#shared/worktree'
import { maskedArguments } from '../engine/environment/masking'
import { wordsAfterDashes } from './arguments'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'
import { attach } from './panes'
import { checkUsage, type SettingOptions, settingsFrom, withSettingOptions } from './peer-options'
import { peerRow } from './peers'
import { definedIn } from './setup-options'
import { type WorktreeOptions, withWorktreeOptions, worktreeFrom } from './worktree-options'

interface LaunchOptions extends SettingOptions, WorktreeOptions, JsonOption {
  name?: string
  dryRun?: boolean
  yes?: boolean
}

type NewPeer = Params<'peer.add'>

export function addLaunchCommand(program: Command): void {
  const command = withSettingOptions(
    dataCommand(program, 'launch [words...]', 'add a peer from a preset, start it and attach')
      .usage('[runtime] [options] [-- args...]')
      .option('--name <name>', 'by default, after its folder')
      .option('--cwd <dir>', 'the folder that it works in; by default, this one')
      .option('--dry-run', 'show what would run, and start nothing')
      .option('-y, --yes', 'start without asking'),
  )
  withWorktreeOptions(command).action(launch)
}

async function launch(words: string[], options: LaunchOptions, command: Command): Promise<void> {
  const args = wordsAfterDashes()
  const [runtime, ...stray] = words.slice(0, words.length - args.length)
  checkUsage([...stray, ...args], options, command)
  const interactive = Boolean(process.stdin.isTTY && process.stdout.isTTY && !options.json)

  const peer = await withEngine(async (engine) => {
    const [params, preset] = await paramsOf(engine, runtime, args, options, command)
    const preflight = await engine.call('peer.preflight', params)
    const summary = summaryOf(params, preset, preflight)
    if (options.dryRun) {
      const { argv, env, cwd, services, warnings, worktree } = preflight
      if (options.json) console.error(visibleText(summary))
      print(options, { argv, env, cwd, services, warnings, worktree }, summary)
      return null
    }
    console.error(visibleText(summary))
    if (!options.yes) await confirm(params.name)
    const added = await engine.call('peer.add', { ...params, id: preflight.id })
    return engine.call('peer.start', { peer: added.id }).catch((error: unknown) => {
      const waits = isRefusal(error, 'needs-you')
      // The dialog that it waits at is in the pane, where the owner is about to be.
      if (waits && interactive) return added
      if (waits) throw error
      const remedy = `The peer stays until: muster rm ${added.name}`
      throw new Refusal('failed', `${messageOf(error)} ${remedy}`)
    })
  })
  if (peer && interactive) await attach(peer.name)
  else if (peer) print(options, peerRow(peer), peer.name)
}

async function paramsOf(
  engine: Client,
  given: string | undefined,
  args: string[],
  options: LaunchOptions,
  command: Command,
): Promise<[NewPeer, preset: string | undefined]> {
  const isProgram = given !== undefined && adapterFor(given).runtime.kind === 'program'
  const preset = isProgram
    ? null
    : presetNamed(await engine.call('preset.list', {}), options.preset)
  const runtime =
    given ?? preset?.runtime ?? command.error('error: give a runtime, or a preset that names one')
  const chosen = { ...options, cwd: options.cwd ?? '.', preset: preset?.name ?? options.preset }
  const { cwd = '', ...settings } = await settingsFrom(engine, chosen, {
    ...DEFAULT_CONFIG,
    runtime,
  })
  const taken = (await engine.call('mail.parties', {})).map(({ name }) => name)
  const name = options.name ?? suggestName(options.worktree ?? cwd, taken)
  return [
    { ...settings, worktree: await worktreeFrom(engine, options), name, runtime, cwd, args },
    preset?.name,
  ]
}

function summaryOf(params: NewPeer, preset: string | undefined, preflight: Preflight): string {
  const config = PeerConfig.parse({ ...DEFAULT_CONFIG, ...definedIn(params) })
  const { runtime } = adapterFor(config.runtime)
  const { argv, env, added, services, warnings, worktree } = preflight
  const script = worktree?.setup
  const chosen = params.worktree?.setup
  const accepted = script?.accepted || chosen === script?.digest
  const stance =
    chosen === 'skip'
      ? 'skipped'
      : accepted
        ? 'accepted'
        : `not accepted: --accept-setup ${script?.digest}`
  const inherited = Object.keys(env).length - added.length
  const variables = [
    ...added.map((name) => `${name}=${env[name]}`),
    `and ${inherited} from your login shell`,
  ]
  const rows = [
    ['Folder', preflight.cwd],
    ...(worktree ? describeWorktree(worktree) : []),
    ['Set-up', script ? `${script.file}, ${stance}` : ''],
    ['Preset', preset ?? ''],
    ...describeSetup(config, runtime),
    ['Extra arguments', runtime.kind === 'agent' ? readableLine(maskedArguments(config.args)) : ''],
    ['Command', readableLine(argv)],
    ...services.map((service) => ['Beside it', readableLine(service.argv)]),
    ...variables.map((variable, index) => [index === 0 ? 'Environment' : '', variable]),
    ...warnings.map((warning) => ['Warning', warning]),
  ]
  return table(
    ['Peer', config.name],
    rows.filter(([, value]) => value),
  )
}

async function confirm(name: string): Promise<void> {
  if (!process.stdin.isTTY)
    throw new Refusal('invalid', 'There is no terminal to ask on. Give --yes, or --dry-run.')
  const lines = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await new Promise<string>((resolve) => {
    lines.once('close', () => resolve('no'))
    lines
      .question(`\nStart ${name}? Ctrl+B, then D, will leave it running. [Y/n] `)
      .then(resolve, () => resolve('no'))
  })
  lines.close()
  if (!/^(y|yes)?$/i.test(answer.trim())) throw new Refusal('failed', 'Nothing was started.')
}
