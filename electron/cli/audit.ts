import { type Command, Option } from 'commander'
import type { Approval } from '#shared/approval'
import { describeOutcome, Ending, endingOf } from '#shared/audit'
import type { Client } from '#shared/protocol/client'
import { localTime } from '#shared/time/local-time'
import { parseTime } from './arguments'
import { fetchPeer, withEngine } from './connection'
import { type LimitOption, limitOption, newest } from './newest'
import { dataCommand, print, table } from './output'
import { requestRow } from './requests'

interface AuditOptions extends LimitOption {
  peer?: string
  search?: string
  ending?: Ending
  since?: number
}

function waitedMs({ askedAt, outcome }: Approval): number | null {
  return outcome && Math.max(0, outcome.at - askedAt)
}

/** Fields may be added, but never removed or changed. */
function row(approval: Approval): object {
  const { peer, sessionId, outcome } = approval
  const decided = outcome?.type === 'decided' ? outcome : null
  return {
    ...requestRow(approval),
    peerId: peer,
    sessionId,
    ending: endingOf(outcome),
    decision: decided?.decision ?? null,
    by: decided?.by ?? null,
    settledAt: outcome?.at ?? null,
    waitedMs: waitedMs(approval),
  }
}

function line(approval: Approval): string[] {
  const { askedAt, peerName, outcome, summary } = approval
  const waited = waitedMs(approval)
  return [
    localTime(askedAt),
    peerName,
    waited === null ? '-' : `${Math.round(waited / 1000)}s`,
    outcome ? describeOutcome(outcome) : 'waiting',
    summary,
  ].map((cell) => cell.replaceAll('\n', ' '))
}

async function collect(engine: Client, options: AuditOptions): Promise<Approval[]> {
  const { search: text, ending, since } = options
  const peer = options.peer === undefined ? undefined : (await fetchPeer(engine, options.peer)).id
  return newest<Approval>(options, async (last) => {
    const query = { text, peer, ending, since, after: last?.id }
    const { approvals, more } = await engine.call('audit.search', query)
    return { items: approvals, more }
  })
}

export function addAuditCommand(program: Command): void {
  dataCommand(program, 'audit', 'list past requests, and who decided each')
    .option('--peer <name>', "only this peer's")
    .option('--search <words>', 'only those that hold every word')
    .addOption(new Option('--ending <ending>', 'only those that ended so').choices(Ending.options))
    .option('--since <time>', 'only those asked from this date or time on', parseTime)
    .addOption(limitOption())
    .action(async (options: AuditOptions) => {
      const found = await withEngine((engine) => collect(engine, options))
      const listing = table(
        ['ASKED', 'PEER', 'WAITED', 'OUTCOME', 'REQUEST'],
        found.map(line),
        'No request matches.',
      )
      print(options, found.map(row), listing)
    })
}
