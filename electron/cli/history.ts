import type { Command } from 'commander'
import { MAX_PAGE_ENTRIES, type Passage, type PeerSession, speakerOf } from '#shared/history'
import type { Peer } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { localTime } from '#shared/time/local-time'
import { excerpt, visibleText } from '#shared/visible-text'
import { parseCount } from './arguments'
import { peerNamed, withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

interface HistoryOptions extends JsonOption {
  session?: string
  limit?: number
  full?: boolean
}

interface SearchOptions extends JsonOption {
  peer?: string
  limit: number
}

const DEFAULT_HITS = 50
const FOLDED_LENGTH = 120

async function chosenSession(engine: Client, peer: Peer, id?: string): Promise<PeerSession | null> {
  const sessions = await engine.call('history.sessions', { peer: peer.id })
  const session = sessions.find((candidate) => candidate.id === (id ?? peer.sessionId))
  if (session || id === undefined) return session ?? sessions[0] ?? null
  const remedy = `List them with: muster sessions ${peer.name}`
  throw new Refusal('not-found', `${peer.name} has had no session ${id}. ${remedy}`)
}

async function conversationOf(
  engine: Client,
  peer: Peer,
  { session: id, limit = Number.POSITIVE_INFINITY }: HistoryOptions,
): Promise<Passage[]> {
  const session = await chosenSession(engine, peer, id)
  if (!session) return []
  if (session.problem && session.entries === 0) throw new Refusal('failed', session.problem)
  if (session.problem) console.error(visibleText(`${session.problem} This is Muster's copy.`))
  const passages: Passage[] = []
  const page = { peer: peer.id, session: session.id, count: MAX_PAGE_ENTRIES }
  for (
    let from = Math.max(0, session.entries - limit);
    from < session.entries;
    from += page.count
  ) {
    passages.push(...(await engine.call('history.read', { ...page, from })))
  }
  return passages.slice(0, limit)
}

/** The text is indented, so that none of it can pass for a heading. */
function paragraph(passage: Passage, name: string, full = false): string {
  const { at, kind, text, omitted } = passage
  const heading = `${localTime(at)}  ${speakerOf(passage, name)}`
  if (!full && (kind === 'call' || kind === 'result')) {
    return `${heading}: ${excerpt(text, FOLDED_LENGTH)}`
  }
  const cut = omitted > 0 ? `\n[${omitted} more characters are in the transcript]` : ''
  return `${heading}\n${(text + cut).replace(/^/gm, '  ')}`
}

export function addHistoryCommands(program: Command): void {
  dataCommand(program, 'history <name>', "print a peer's conversation, also while it sleeps")
    .option('--session <id>', 'an earlier session')
    .option('--limit <count>', 'the last so many entries', parseCount)
    .option('--full', 'tool calls and results in full, as with --json')
    .action(async (name: string, options: HistoryOptions) => {
      const passages = await withPeer(name, (engine, peer) => conversationOf(engine, peer, options))
      const text = passages.map((passage) => paragraph(passage, name, options.full)).join('\n\n')
      print(options, passages, text || `${name} has no conversation yet.`)
    })

  dataCommand(program, 'sessions <name>', "list a peer's sessions, the latest first").action(
    async (name: string, options: JsonOption) => {
      const sessions = await withPeer(name, async (engine, peer) =>
        (await engine.call('history.sessions', { peer: peer.id })).map((session) => ({
          ...session,
          current: session.id === peer.sessionId,
        })),
      )
      const rows = sessions.map(({ current, id, runtime, updatedAt, entries, title }) => [
        `${current ? '*' : ' '} ${id}`,
        runtime,
        localTime(updatedAt),
        String(entries),
        excerpt(title ?? '', 60),
      ])
      const listing = table(
        ['  SESSION', 'RUNTIME', 'LAST USED', 'ENTRIES', 'FIRST PROMPT'],
        rows,
        `${name} has had no session yet.`,
      )
      print(options, sessions, listing)
    },
  )

  dataCommand(
    program,
    'resume <name> <session>',
    'start a peer in one of its earlier sessions',
  ).action(async (name: string, session: string, options: JsonOption) => {
    const { sessionId } = await withPeer(name, (engine, { id }) =>
      engine.call('history.resume', { peer: id, session }),
    )
    print(options, { name, sessionId }, `${name} is live in session ${sessionId}.`)
  })

  dataCommand(program, 'search <words...>', 'search every conversation; the newest come first')
    .option('--peer <name>', "only this peer's")
    .option('--limit <count>', 'at most so many', parseCount, DEFAULT_HITS)
    .action(async (words: string[], options: SearchOptions) => {
      const found = await withEngine(async (engine) => {
        const peers = await engine.call('peer.list', {})
        const peer = options.peer === undefined ? undefined : peerNamed(options.peer, peers).id
        const query = { text: words.join(' '), peer, limit: options.limit }
        const { hits, more } = await engine.call('history.search', query)
        if (more && !options.json) console.error('There are older matches too. Raise --limit.')
        return hits.map(({ peer: peerId, session: sessionId, ...hit }) => {
          const name = peers.find(({ id }) => id === peerId)?.name ?? peerId
          return { peer: name, peerId, sessionId, ...hit }
        })
      })
      const rows = found.map((hit) => [
        localTime(hit.at),
        hit.peer,
        hit.sessionId,
        speakerOf(hit, hit.peer),
        excerpt(hit.excerpt, FOLDED_LENGTH),
      ])
      const listing = table(
        ['WHEN', 'PEER', 'SESSION', 'FROM', 'TEXT'],
        rows,
        'No conversation holds that.',
      )
      print(options, found, listing)
    })
}
