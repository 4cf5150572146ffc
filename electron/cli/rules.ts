import { type Command, Option } from 'commander'
import type { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { describeRule, type Rule, type RuleDraft, type RuleScope } from '#shared/rule'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

interface AddOptions extends JsonOption {
  peer?: string
  session?: boolean
  fleet?: boolean
}

const SUBJECTS = [
  { type: 'command', value: 'prefix', what: 'commands that start with these words' },
  { type: 'path', value: 'glob', what: "these files; relative to the peer's folder" },
  { type: 'tool', value: 'name', what: 'the tool of this name' },
] as const

function peerName({ scope }: Rule, peers: Peer[]): string | null {
  return peers.find(({ id }) => 'peer' in scope && id === scope.peer)?.name ?? null
}

/** Fields may be added, but never removed or changed. */
function row(rule: Rule, peers: Peer[]): object {
  const { id, effect, match, scope, createdAt } = rule
  const sessionId = scope.type === 'session' ? scope.session : null
  return {
    id,
    effect,
    ...match,
    scope: scope.type,
    peer: peerName(rule, peers),
    sessionId,
    createdAt,
  }
}

function printRules(options: JsonOption, rules: Rule[], peers: Peer[]): void {
  const lines = rules.map((rule) => [
    rule.id,
    rule.scope.type,
    peerName(rule, peers) ?? '-',
    describeRule(rule).replaceAll('\n', '\\n'),
  ])
  const text = table(['ID', 'SCOPE', 'PEER', 'RULE'], lines, 'No rules.')
  print(
    options,
    rules.map((rule) => row(rule, peers)),
    text,
  )
}

function scopeOf({ id, name, sessionId }: Peer, { session }: AddOptions): RuleScope {
  if (!session) return { type: 'peer', peer: id }
  if (sessionId) return { type: 'session', peer: id, session: sessionId }
  throw new Refusal(
    'conflict',
    `${name} has no conversation yet. Start it, or leave out --session.`,
  )
}

function addAddCommand(rule: Command): void {
  const add = dataCommand(rule, 'add', 'add rules; each option may be repeated')
    .option('--peer <name>', 'for this peer')
    .option('--session', "only for that peer's present conversation")
    .addOption(new Option('--fleet', 'for every peer').conflicts(['peer', 'session']))
  const wanted: Omit<RuleDraft, 'scope'>[] = []
  for (const { type, value, what } of SUBJECTS) {
    for (const effect of ['allow', 'deny'] as const) {
      add.option(`--${effect}-${type} <${value}>`, `${effect} ${what}`, (pattern) =>
        wanted.push({ effect, match: { type, pattern } }),
      )
    }
  }
  add.action(async (options: AddOptions) => {
    const { peer: name, fleet } = options
    if (name === undefined && !fleet) add.error('error: say whom it is for: --peer NAME or --fleet')
    if (wanted.length === 0) add.error("error: give a rule, such as --allow-command 'npm test'")
    const scoped = (scope: RuleScope): { rules: RuleDraft[] } => ({
      rules: wanted.map((draft) => ({ ...draft, scope })),
    })
    await (name === undefined
      ? withEngine(async (engine) =>
          printRules(options, await engine.call('rule.add', scoped({ type: 'fleet' })), []),
        )
      : withPeer(name, async (engine, peer) =>
          printRules(options, await engine.call('rule.add', scoped(scopeOf(peer, options))), [
            peer,
          ]),
        ))
  })
}

export function addRuleCommands(program: Command): void {
  const rule = program.command('rule').description('answer requests by standing rules')
  addAddCommand(rule)

  dataCommand(rule, 'ls', 'list the rules, oldest first').action((options: JsonOption) =>
    withEngine(async (engine) =>
      printRules(options, await engine.call('rule.list', {}), await engine.call('peer.list', {})),
    ),
  )

  dataCommand(rule, 'rm <id>', 'revoke a rule').action(async (id: string, options: JsonOption) => {
    await withEngine((engine) => engine.call('rule.remove', { id }))
    print(options, { id }, `Revoked ${id}.`)
  })
}
