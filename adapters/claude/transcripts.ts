import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Entry } from '#shared/history'
import { attempt } from '../attempt'
import { isFile, pathsUnder } from '../files'
import { BATCH_BYTES, omission, readJsonLines } from '../json-lines'
import type { Spending, TranscriptBatch, TranscriptSource, Transcripts } from '../transcripts'
import { isFromModel, type Row, rowsOf, stepsOf } from './records'
import { configDir } from './user-settings'

/** A call that a crash cut off never gets its result. */
const MAX_OPEN_CALLS = 100
const SUBAGENT_FILE = /(^|\/)agent-[^/]*\.jsonl$/

const Cursor = z.object({
  offset: z.number(),
  /** The offset in each subagent's transcript. */
  subagents: z.record(z.string(), z.number()),
  /** The id and the tool of each call whose result is yet to be read. */
  calls: z.array(z.tuple([z.string(), z.string()])),
})
type Cursor = z.infer<typeof Cursor>

export const transcripts: Transcripts = {
  read(source, cursor) {
    const path = locate(source)
    return path ? readBatch(path, cursor) : null
  },
}

export function readBatch(
  path: string,
  cursor: string | null,
  batchBytes = BATCH_BYTES,
): TranscriptBatch | null {
  const from = attempt(() => Cursor.parse(JSON.parse(cursor ?? '')))
  const lines = readJsonLines(path, from?.offset ?? 0, batchBytes)
  if (!lines) return null
  const rows = rowsOf(lines.records)
  const calls = new Map(from?.calls)
  const entries = rows.flatMap((row) => entriesOf(row, calls))
  for (const { offset, reason } of lines.refused)
    entries.push(omission(`line:${offset}`, reason, entries.at(-1)?.at))
  const subagents = readSubagents(path, from?.subagents ?? {}, lines.more ? 0 : batchBytes)
  // Each block of a reply is a row with the whole request's usage, and the last is the final one.
  const spendings = new Map(
    [...rows, ...subagents.rows].flatMap(spendingOf).map((spending) => [spending.key, spending]),
  )
  const tokens = rows.flatMap(contextAfter).at(-1)
  const next: Cursor = {
    offset: lines.end,
    subagents: subagents.offsets,
    calls: [...calls].slice(-MAX_OPEN_CALLS),
  }
  return {
    entries,
    spendings: [...spendings.values()],
    context: tokens === undefined ? null : { tokens, window: null },
    cursor: JSON.stringify(next),
    more: lines.more || subagents.more,
  }
}

/** A conversation is filed under the folder that it began in, which need not be the peer's. */
function locate({ conversation: { id, transcript }, env }: TranscriptSource): string | null {
  if (transcript && isFile(transcript)) return transcript
  if (!z.guid().safeParse(id).success) return null
  const projects = join(configDir(env), 'projects')
  const folders = attempt(() => readdirSync(projects)) ?? []
  return folders.map((folder) => join(projects, folder, `${id}.jsonl`)).find(isFile) ?? null
}

function readSubagents(
  transcript: string,
  from: Cursor['subagents'],
  bytes: number,
): { rows: Row[]; offsets: Cursor['subagents']; more: boolean } {
  const dir = join(transcript.replace(/\.jsonl$/, ''), 'subagents')
  const offsets = { ...from }
  const batches: Row[][] = []
  let left = bytes
  let more = false
  for (const name of pathsUnder(dir).filter((file) => SUBAGENT_FILE.test(file))) {
    more ||= left <= 0
    if (more) break
    const start = offsets[name] ?? 0
    const lines = readJsonLines(join(dir, name), start, left)
    if (!lines) continue
    batches.push(rowsOf(lines.records))
    offsets[name] = lines.end
    left -= lines.end - start
    more = lines.more
  }
  return { rows: batches.flat(), offsets, more }
}

function entriesOf(row: Row, calls: Map<string, string>): Entry[] {
  return stepsOf(row).map(({ kind, text, call = '', tool = calls.get(call) }, index) => {
    if (kind === 'call' && tool) calls.set(call, tool)
    else calls.delete(call)
    return { key: `${row.uuid}:${index}`, at: row.timestamp, kind, tool: tool ?? null, text }
  })
}

function spendingOf(row: Row): Spending[] {
  if (row.type !== 'assistant' || !isFromModel(row) || !row.message.usage) return []
  const { id, usage } = row.message
  return [
    {
      key: id,
      at: row.timestamp,
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
      cost: null,
    },
  ]
}

function contextAfter(row: Row): number | number[] {
  if (row.isSidechain) return []
  if (row.type === 'system') return row.compactMetadata?.postTokens ?? []
  return spendingOf(row).map(({ input, cacheRead, cacheWrite }) => input + cacheRead + cacheWrite)
}
