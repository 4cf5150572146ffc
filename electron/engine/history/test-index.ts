import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Meter } from '#adapters/contract'
import type { Spending, Transcripts } from '#adapters/transcripts'
import type { Entry } from '#shared/history'
import { HistoryDatabase } from './database'
import { Indexer, type IndexNews } from './indexer'
import type { Figures } from './ledger'
import type { Subject } from './sessions'

export const NOON = new Date(2026, 2, 10, 12).getTime()
export const DAY = 24 * 3600_000

interface Line {
  entry?: Entry
  spending?: Spending
}

export const said = (
  key: string,
  text: string,
  kind: Entry['kind'] = 'reply',
  at = NOON,
): Line => ({
  entry: { key, at, kind, tool: null, text },
})

export const spent = (key: string, input: number, more: Partial<Spending> = {}): Line => ({
  spending: { key, at: NOON, input, output: 1, cacheRead: 0, cacheWrite: 0, cost: null, ...more },
})

export const meter = (key: string, total: number, contextWindow: number | null = null): Meter => ({
  type: 'meter',
  cost: { key, total },
  contextWindow,
})

export const subject = (session: string | null, more: Partial<Subject> = {}): Subject => ({
  peer: 'p_a',
  name: 'api',
  runtime: 'one',
  cwd: '/work',
  env: {},
  conversation: session ? { id: session, used: true, transcript: `/logs/${session}` } : null,
  ...more,
})

export function scratchFile(): { dir: string; path: string } {
  const dir = mkdtempSync(join(tmpdir(), 'history-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return { dir, path: join(dir, 'history.db') }
}

interface World {
  transcripts: Record<string, Line[] | Error>
  database: HistoryDatabase
  news: IndexNews[]
  recordsRead: number
  now: number
}

interface Rig extends World {
  index: Indexer
  texts(id: string): Promise<string[]>
  find(text: string, peers?: string[]): number[]
  figures(): Figures | undefined
}

/** An index of transcripts that are lists of records, and are read two at a time. */
export function rig(
  transcripts: World['transcripts'] = {},
  database = HistoryDatabase.open(':memory:'),
): Rig {
  const world: World = { transcripts, database, news: [], recordsRead: 0, now: NOON }
  const read: Transcripts['read'] = ({ conversation }, cursor) => {
    const all = transcripts[conversation.id]
    if (all instanceof Error) throw all
    if (!all) return null
    const start = Number(cursor) > all.length ? 0 : Number(cursor)
    const records = all.slice(start, start + 2)
    const spendings = records.flatMap(({ spending }) => spending ?? [])
    const last = spendings.at(-1)
    world.recordsRead += records.length
    return {
      entries: records.flatMap(({ entry }) => entry ?? []),
      spendings,
      context: last ? { tokens: last.input, window: null } : null,
      cursor: String(start + records.length),
      more: start + 2 < all.length,
    }
  }
  const index = new Indexer({
    database,
    transcriptsOf: () => ({ read }),
    tell: (news) => world.news.push(news),
    now: () => world.now,
  })
  return Object.assign(world, {
    index,
    texts: async (id: string) =>
      (await index.read(subject(id), id, 0, 100)).map(({ text }) => text),
    find: (text: string, peers = ['p_a']) =>
      index.search({ text, peers, limit: 50 }).hits.map(({ position }) => position),
    figures: () => world.news.findLast((news) => news.type === 'figures')?.figures,
  })
}
