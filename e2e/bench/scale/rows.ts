import { PLAIN_ASK } from '#adapters/ask-wording'
import type { Approval, Ask, Outcome, Risk } from '#shared/approval'
import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import { Prose } from './prose'

/** Only the oldest row of each kind holds this word, so a search for it reads them all. */
export const OLDEST_WORD = 'zeppelin'

const SPAN_MS = 90 * 24 * 3_600_000
/** Each peer writes to the owner and to so many of those that follow it. */
const COLLEAGUES = 4

export interface Member {
  id: string
  name: string
  cwd: string
}

/** Longer than the engine's own, so that none is taken. They are scattered as its ids are. */
function idOf(prefix: string, index: number): string {
  const scattered = Math.imul(index + 1, 0x9e3779b1) >>> 0
  return `${prefix}_${scattered.toString(16).padStart(8, '0')}00000`
}

function timeOf(index: number, count: number, now: number): number {
  return Math.round(now - SPAN_MS * (1 - index / count))
}

/** Oldest first. None waits for a peer, which would wake it. */
export function* messagesAmong(peers: Member[], count: number, now: number): Generator<Message> {
  const prose = new Prose(1)
  const owner = { id: OWNER, name: OWNER }
  let last: Message | undefined
  for (let index = 0; index < count; index++) {
    // The first two have a tenth of it between them, which makes one very long conversation.
    const close = prose.oneIn(10)
    const place = close ? 0 : prose.below(peers.length)
    const peer = peers[place] ?? owner
    const colleague = peers[(place + 1 + (close ? 0 : prose.below(COLLEAGUES))) % peers.length]
    const other = !colleague || colleague === peer || prose.oneIn(5) ? owner : colleague
    const question = last?.answeredBy ? last : undefined
    const [from, to] = question
      ? [
          { id: question.recipient, name: question.to },
          { id: question.sender, name: question.from },
        ]
      : prose.oneIn(2)
        ? [peer, other]
        : [other, peer]
    const failed = to.id !== OWNER && prose.oneIn(200)
    const wantsResult = prose.oneIn(8)
    const answered = wantsResult && !failed && index + 1 < count && !prose.oneIn(20)
    const sentAt = timeOf(index, count, now)
    last = {
      id: idOf('m', index),
      batch: idOf('b', index),
      sentAt,
      wantsResult,
      sender: from.id,
      from: from.name,
      recipient: to.id,
      to: to.name,
      topic: prose.oneIn(3) ? prose.task() : null,
      body: index === 0 ? `The ${OLDEST_WORD} has landed.` : prose.letter(),
      attachments: [],
      control: null,
      attempts: 1,
      status: failed ? 'failed' : 'delivered',
      reason: failed ? 'you cancelled it' : null,
      answers: question?.id ?? null,
      answeredBy: answered ? idOf('m', index + 1) : null,
      deliveredAt: failed ? null : sentAt + prose.below(20_000),
    }
    yield last
  }
}

/** Oldest first, and all settled. */
export function* requestsOf(
  peers: Member[],
  count: number,
  now: number,
): Generator<{ approval: Approval & { outcome: Outcome }; ask: Ask }> {
  const prose = new Prose(2)
  for (let index = 0; index < count; index++) {
    const { id: peer, name: peerName, cwd } = prose.pick(peers)
    const { risks = [], ...wish } =
      index === 0 ? command(`./launch ${OLDEST_WORD}`) : wishIn(cwd, prose)
    const ask: Ask = {
      ...PLAIN_ASK,
      cwd,
      note: prose.oneIn(2) ? prose.task() : null,
      ...wish,
    }
    const askedAt = timeOf(index, count, now)
    const outcome = outcomeAt(askedAt + prose.below(30_000), prose)
    const sessionId = `session-${peerName}-${Math.floor(index / 2000)}`
    const id = idOf('a', index)
    yield {
      ask,
      approval: { ...ask, id, peer, peerName, sessionId, askedAt, risks, outcome, deadline: null },
    }
  }
}

type Wish = Pick<Ask, 'kind' | 'tool' | 'summary' | 'content'> & Partial<Ask> & { risks?: Risk[] }

function command(line: string, ...risks: Risk[]): Wish {
  return { kind: 'command', tool: 'Bash', summary: line, content: line, risks }
}

function wishIn(cwd: string, prose: Prose): Wish {
  const path = `${cwd}/${prose.path()}`
  if (prose.oneIn(3)) {
    const content = prose.diff(4 + prose.below(30))
    return { kind: 'edit', tool: 'Edit', summary: path, content, paths: [path] }
  }
  if (prose.oneIn(10)) {
    const url = `https://example.com/docs/${prose.below(900)}`
    return { kind: 'tool', tool: 'WebFetch', summary: url, content: JSON.stringify({ url }) }
  }
  if (prose.oneIn(30)) return command(`rm -rf build/${prose.below(50)}`, 'recursive-delete')
  return command(prose.oneIn(2) ? `npm test -- ${prose.path()}` : `git commit -m '${prose.task()}'`)
}

function outcomeAt(at: number, prose: Prose): Outcome {
  if (prose.oneIn(50)) return { type: 'withdrawn', at }
  const owner = { type: 'owner', surface: prose.pick(['window', 'cli', 'pane'] as const) } as const
  if (prose.oneIn(12))
    return { type: 'decided', at, by: owner, decision: { verdict: 'deny', reason: prose.reason() } }
  const rules = [{ id: 'r_000000000000', wording: 'allow whatever stays in its folder' }]
  const by = prose.oneIn(2) ? owner : { type: 'rule' as const, rules }
  return { type: 'decided', at, by, decision: { verdict: 'allow' } }
}
