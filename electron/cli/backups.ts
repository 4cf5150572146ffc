import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import {
  type Backup,
  describeAge,
  describeBackup,
  describeContents,
  describeDamage,
  describeGuessed,
  describeRestored,
  type Offer,
  type StoreStatus,
} from '#shared/backup'
import type { Peer } from '#shared/peer'
import { isRefusal, Refusal } from '#shared/refusal'
import { describeRule, type Rule } from '#shared/rule'
import { repeated } from './arguments'
import { withEngine } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table } from './output'

/** A restore of a large database keeps the engine away for some seconds. */
const RETURN = { tries: 1200, everyMs: 100 }

interface RestoreOptions extends JsonOption {
  allowRule: string[]
  allAllowRules?: boolean
}

function scopeOf({ scope }: Rule, peers: Peer[]): string {
  if (scope.type === 'fleet') return 'every peer'
  const name = peers.find(({ id }) => id === scope.peer)?.name ?? scope.peer
  return scope.type === 'session' ? `one conversation of ${name}` : name
}

function offerText({ incidents, allowRules, guessed }: Offer, peers: Peer[]): string {
  const rules = allowRules.map((rule) => [
    rule.id,
    scopeOf(rule, peers),
    describeRule(rule).replaceAll('\n', '\\n'),
  ])
  const off =
    'These allow rules are off, and are offered only once. To keep them, restore with --allow-rule ID or --all-allow-rules:'
  return [
    ...incidents.map((each) => `${describeDamage(each)}\n${describeBackup(each, Date.now())}`),
    ...(guessed.length > 0 ? [describeGuessed(guessed)] : []),
    ...(rules.length > 0 ? [`${off}\n${table(['ID', 'FOR', 'RULE'], rules)}`] : []),
    'Answer with: muster backup restore, or: muster backup decline',
  ].join('\n\n')
}

function backupsText(backups: Backup[]): string {
  const rows = backups.map(({ name, at, bytes, contents }) => [
    name,
    describeAge(at, Date.now()),
    `${Math.ceil(bytes / 1024).toLocaleString('en')} KB`,
    contents ? describeContents(contents) : 'cannot be read',
  ])
  return table(['NAME', 'MADE', 'SIZE', 'HOLDS'], rows, 'No backups.')
}

async function statusOnceBack(): Promise<StoreStatus> {
  for (let tries = 1; ; tries++) {
    try {
      return await withEngine((engine) => engine.call('store.status', {}))
    } catch (error) {
      const away = isRefusal(error, 'no-engine')
      if (!away || tries === RETURN.tries) throw error
      await sleep(RETURN.everyMs)
    }
  }
}

async function restore(name: string | undefined, options: RestoreOptions): Promise<void> {
  const restored = await withEngine(async (engine) => {
    const { offer } = await engine.call('store.status', {})
    const offered = offer?.allowRules.map(({ id }) => id) ?? []
    const allowRules = options.allAllowRules ? offered : options.allowRule
    const answer = await engine.call('backup.restore', { name, allowRules })
    await engine.closed
    return answer
  })
  const { restoreFailure } = await statusOnceBack()
  if (restoreFailure) throw new Refusal('failed', restoreFailure)
  print(options, restored, describeRestored(restored))
}

export function addBackupCommands(program: Command): void {
  const backup = program
    .command('backup')
    .description('back up the database, or recover from damage')

  defaultCommand(backup, 'status', 'show what is on offer after damage').action(
    (options: JsonOption) =>
      withEngine(async (engine) => {
        const { diskFull, offer } = await engine.call('store.status', {})
        const text = offer
          ? offerText(offer, await engine.call('peer.list', {}))
          : 'No damage waits for an answer. List the backups with: muster backup ls'
        print(options, { diskFull, offer }, diskFull ? `The disk is full.\n\n${text}` : text)
      }),
  )

  dataCommand(backup, 'ls', 'list the backups, newest first')
    .alias('list')
    .action(async (options: JsonOption) => {
      const backups = await withEngine((engine) => engine.call('backup.list', {}))
      print(options, backups, backupsText(backups))
    })

  dataCommand(backup, 'make', 'check the database, and back it up now').action(
    async (options: JsonOption) => {
      const made = await withEngine((engine) => engine.call('backup.make', {}))
      print(options, made, backupsText([made]))
    },
  )

  dataCommand(backup, 'restore [name]', 'add what the database lacks; nothing newer is lost')
    .option('--allow-rule <id>', 'also bring back this allow rule; may be repeated', repeated, [])
    .option('--all-allow-rules', 'also bring back every allow rule that is on offer')
    .action(restore)

  dataCommand(backup, 'decline', 'go on without what is on offer; no file is deleted').action(
    async (options: JsonOption) => {
      await withEngine((engine) => engine.call('backup.decline', {}))
      print(options, { offer: null }, 'Declined. The damaged file stays where it was set aside.')
    },
  )
}
