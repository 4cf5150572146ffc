import { type Command, Option } from 'commander'
import type { Approval } from '#shared/approval'
import { type AuditQuery, describeOutcome, Ending, endingOf } from '#shared/audit'
import type { Client } from '#shared/protocol/client'
import { parseCount, parseTime } from './arguments'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'
import { requestRow } from './requests'

interface AuditOptions extends JsonOption {
  peer?: string
  search?: string
  ending?: Ending
  since?: number
  limit?: number
}

/** A screenful. Programs get everything. */
const SHOWN_TO_PEOPLE = 50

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
    // Swedish writes local time as ISO 8601 does.
    new Date(askedAt).toLocaleString('sv'),
    peerName,
    waited === null ? '-' : `${Math.round(waited / 1000)}s`,
    outcome ? describeOutcome(outcome) : 'waiting',
    summary,
  ].map((cell) => cell.replaceAll('\n', ' '))
}

/** The newest that match, oldest first. */
async function collect(engine: Client, query: AuditQuery, limit: number): Promise<Approval[]> {
  const found: Approval[] = []
  for (let more = true; more && found.length < limit; ) {
    const page = await engine.call('audit.search', { ...query, after: found.at(-1)?.id })
    found.push(...page.approvals)
    more = page.more
  }
  return found.slice(0, limit).reverse()
}

export function addAuditCommand(program: Command): void {
  dataCommand(program, 'audit', 'list past requests, and who decided each')
    .option('--peer <name>', "only this peer's")
    .option('--search <words>', 'only those that hold every word')
    .addOption(new Option('--ending <ending>', 'only those that ended so').choices(Ending.options))
    .option('--since <time>', 'only those asked from this date or time on', parseTime)
    .option(
      '--limit <count>',
      `the newest so many (${SHOWN_TO_PEOPLE}; with --json, all)`,
      parseCount,
    )
    .action(async (options: AuditOptions) => {
      const { json, peer, search: text, ending, since } = options
      const limit = options.limit ?? (json ? Number.POSITIVE_INFINITY : SHOWN_TO_PEOPLE)
      const query = { text, ending, since }
      const found = await (peer === undefined
        ? withEngine((engine) => collect(engine, query, limit))
        : withPeer(peer, (engine, { id }) => collect(engine, { ...query, peer: id }, limit)))
      const listing = table(['ASKED', 'PEER', 'WAITED', 'OUTCOME', 'REQUEST'], found.map(line))
      print(options, found.map(row), found.length > 0 ? listing : 'No request matches.')
    })
}
