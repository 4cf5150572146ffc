import type { Command } from 'commander'
import {
  type ImportEntry,
  type ImportPlan,
  type LaunchEnvReview,
  type LaunchItem,
  launchEnvWaits,
} from '#shared/iapeer'
import type { Peer } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { repeated } from './arguments'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print } from './output'

interface ImportOptions extends JsonOption {
  dryRun?: boolean
  yolo?: string[]
  acceptEnv?: boolean
  revision?: string
  reveal?: boolean
}

interface ReviewOptions extends JsonOption {
  accept?: string
  reveal?: boolean
}

const REVEAL = 'show the values that are masked because they may be secrets'
const SIGNS: Record<LaunchItem['change'], string> = {
  added: '+',
  changed: '~',
  removed: '-',
  kept: ' ',
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`)

/** A line break in a name or a path must not pass for another line of the plan. */
const textOf = (lines: string[]): string =>
  lines.map((line) => line.replaceAll('\n', '<U+000A>')).join('\n')

function itemLine({ kind, name, change, before, after }: LaunchItem): string {
  const value = change === 'changed' ? `${before} -> ${after}` : (after ?? before)
  return `${SIGNS[change]} ${name}${kind === 'setting' ? ': ' : '='}${value}`
}

function reviewLines({ path, problem, items, notes }: LaunchEnvReview): string[] {
  return problem ? [problem] : [path, ...indented([...items.map(itemLine), ...notes])]
}

function entryLines(entry: ImportEntry, yolo: string[]): string[] {
  if (entry.outcome === 'skip') return [`${entry.name}: skipped. ${entry.reason}`]
  const review = entry.launchEnv ? reviewLines(entry.launchEnv) : []
  if (entry.outcome === 'exists') return [`${entry.name}: imported earlier`, ...indented(review)]
  const { name, runtime, cwd, description, notes } = entry
  const approval = yolo.includes(name) ? 'yolo' : 'gated'
  const details = [description, ...notes, ...review].filter(Boolean)
  return [`${name}: a new ${runtime} peer, ${approval}, in ${cwd}`, ...indented(details)]
}

/** With names, only their entries. A peer that is asked for by name must not be skipped quietly. */
function chosenEntries({ entries }: ImportPlan, names: string[], yolo: string[]): ImportEntry[] {
  for (const name of [...names, ...yolo]) {
    const entry = entries.find((candidate) => candidate.name === name)
    if (!entry) throw new Refusal('not-found', `The registry has no peer named ${name}.`)
    if (entry.outcome === 'skip')
      throw new Refusal('invalid', `${name} cannot be imported. ${entry.reason}`)
  }
  return entries.filter(({ name }) => names.length === 0 || names.includes(name))
}

async function importFleet(engine: Client, names: string[], options: ImportOptions): Promise<void> {
  const { yolo = [], acceptEnv = false, reveal } = options
  const plan = await engine.call('iapeer.plan', { reveal })
  const entries = chosenEntries(plan, names, yolo)
  const report = (peers: Peer[], lines: string[]): void => {
    const shown = [plan.registry, '', ...entries.flatMap((entry) => entryLines(entry, yolo))]
    const value = { ...plan, entries, ...summaryOf(entries, peers) }
    print(options, value, textOf([...shown, '', ...lines]))
  }
  if (options.dryRun)
    return report([], [`Nothing is imported yet. For exactly this: --revision ${plan.revision}`])

  const choices = entries
    .filter((entry) => entry.outcome !== 'skip')
    .map(({ name, launchEnv }) => ({
      name,
      yolo: yolo.includes(name),
      acceptEnv: acceptEnv && Boolean(launchEnv?.digest),
    }))
  const revision = options.revision ?? plan.revision
  const peers = await engine.call('iapeer.import', { revision, choices })
  const { created, waiting } = summaryOf(entries, peers)
  const accepted = choices.filter((choice) => choice.acceptEnv).map(({ name }) => name)
  report(peers, [
    created.length > 0 ? `Imported: ${created.join(', ')}.` : 'No new peer is imported.',
    ...(accepted.length > 0 ? [`Accepted the launch.env of: ${accepted.join(', ')}.`] : []),
    ...waiting.map(
      (name) => `${name}'s launch.env is not accepted. Review it with: muster launch-env ${name}`,
    ),
  ])
}

function summaryOf(entries: ImportEntry[], peers: Peer[]): Record<'created' | 'waiting', string[]> {
  const isNew = ({ id }: Peer): boolean =>
    !entries.some((entry) => entry.outcome === 'exists' && entry.peer === id)
  return {
    created: peers.filter(isNew).map(({ name }) => name),
    waiting: peers.filter(launchEnvWaits).map(({ name }) => name),
  }
}

async function review(engine: Client, peer: Peer, options: ReviewOptions): Promise<void> {
  const { id, name } = peer
  const { accept: digest, reveal } = options
  const shown = await engine.call('launchEnv.review', { peer: id, reveal })
  if (shown.problem) throw new Refusal('invalid', shown.problem)
  const now =
    digest === undefined ? peer : await engine.call('launchEnv.accept', { peer: id, digest })
  const standing = launchEnvWaits(now)
    ? `To accept exactly this: muster launch-env ${name} --accept ${shown.digest}`
    : now.launchEnv === null
      ? 'There is nothing to accept.'
      : `It is accepted${now.restartNeeded ? `, and applies after: muster restart ${name}` : '.'}`
  const hint = shown.masked ? ['To see the masked values, add --reveal.'] : []
  const text = textOf([...reviewLines(shown), '', ...hint, standing])
  print(options, { name, state: now.launchEnv, ...shown }, text)
}

export function addImportCommands(program: Command): void {
  const from = program.command('import').description('bring in the peers of another tool')
  dataCommand(from, 'iapeer [names...]', "create gated peers from iapeer's registry")
    .option('--dry-run', 'only show the plan')
    .option('--yolo <name>', 'let this peer act without asking; may be repeated', repeated)
    .option('--accept-env', 'accept each launch.env, as the plan shows it')
    .option(
      '--revision <revision>',
      'import only if the plan is still the one that --dry-run showed',
    )
    .option('--reveal', REVEAL)
    .action((names: string[], options: ImportOptions) =>
      withEngine((engine) => importFleet(engine, names, options)),
    )

  dataCommand(program, 'launch-env <name>', "show what an imported peer's launch.env would change")
    .option('--accept <digest>', 'accept the content that was shown with this digest')
    .option('--reveal', REVEAL)
    .action((name: string, options: ReviewOptions) =>
      withPeer(name, (engine, peer) => review(engine, peer, options)),
    )
}
