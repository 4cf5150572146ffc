import assert from 'node:assert/strict'
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { readBatch } from '#adapters/claude/transcripts'
import { isOnRecord } from '#adapters/codex/record-search'
import { transcriptsInBatchesOf } from '#adapters/codex/transcripts'
import { readJsonLines } from '#adapters/json-lines'
import { readTranscript } from '#adapters/opencode/transcripts'
import type { TranscriptBatch } from '#adapters/transcripts'
import { Entry } from '#shared/history'
import { parseJson } from '#shared/json'
import { passagesOf } from '../../../electron/engine/history/passages'
import type { Dice } from '../dice'
import { distort, mutate, mutateJson, phrase } from '../mutate'
import { fixtures, once, recordedLines, rewrite, type Target } from '../target'

const SYNTAX = ['{', '}', '[', ']', '"', ':', ',', '\\"', '\n', '{"a":1}\n']
// biome-ignore format: a table of short words
const CLAUDE_WORDS = [
  '<system-reminder>', '</system-reminder>', '<tool_use_error>', '<command-message>', '  ',
  '<command-name>', '<bash-stdout>', '<bash-input>', '<task-notification>', '<summary>',
  '<pasted_content id="', '<iap from="a" id="m_1"><msg>', '\x1b[', '\x1b]', ';', '\n',
]
// biome-ignore format: a table of short words
const CODEX_WORDS = [
  'tools.exec_command(', 'tools.a({', '{cmd:"', '(', ')', '"', "'", '`', '\\', '//', '\\"',
  'Script completed\n', 'Wall time', 'Output:\n', 'mcp__', '__', '_', ' code 0', '\x1b]', '  ',
]

/** Recorded lines, of which some are changed within their JSON and some are broken. */
function damaged(dice: Dice, lines: string[], words: string[], large: boolean): string {
  const chosen = dice.some(12, () => dice.pick(lines))
  const changed = chosen.map((line, index) => {
    if (large) return index < 4 ? mutateJson(dice, line, words, true) : line
    return dice.oneIn(6) ? mutate(dice, line, SYNTAX) : mutateJson(dice, line, words, false)
  })
  return `${changed.join('\n')}\n`
}

type Read = (cursor: string | null, batch: number) => TranscriptBatch | null

/** As the history does: to the end, where a later entry replaces the one with its key. */
class Gathered {
  readonly entries = new Map<string, Entry>()
  readonly spendings = new Map<string, unknown>()
  #cursor: string | null = null

  catchUp(read: Read, size: number): this {
    for (let more = true; more; ) {
      const batch = read(this.#cursor, size)
      assert.ok(batch, 'the record is not found')
      for (const entry of batch.entries) {
        // A line that is refused has no time of its own.
        const refused = entry.text.startsWith('A line of the transcript is left out')
        this.entries.set(entry.key, { ...Entry.parse(entry), ...(refused && { at: 0 }) })
      }
      for (const spending of batch.spendings) this.spendings.set(spending.key, spending)
      this.#cursor = batch.cursor
      more = batch.more
    }
    return this
  }
}

/** The file gives the same whether it is read whole, or in small batches while it is written. */
function checkGrowing(path: string, input: Buffer, dice: Dice, read: Read, last: string): void {
  const content = Buffer.concat([input, Buffer.from(`${last}\n`)])
  mkdirSync(dirname(path), { recursive: true })
  rewrite(path, '')
  const piecemeal = new Gathered()
  for (const chunk of dice.split(content, 4)) {
    appendFileSync(path, chunk)
    piecemeal.catchUp(read, 1 + dice.size(5000))
  }
  const whole = new Gathered().catchUp(read, 2 ** 22)
  assert.deepEqual(piecemeal.entries, whole.entries)
  assert.deepEqual(piecemeal.spendings, whole.spendings)
  const passages = [...whole.entries.values()].flatMap(passagesOf)
  assert.ok(
    passages.some(({ text }) => text === 'the end'),
    'what follows the damage is lost',
  )
}

export const jsonLines: Target = {
  generate(dice, large) {
    const lines = dice.some(10, () => JSON.stringify({ text: phrase(dice, SYNTAX) }))
    return distort(dice, lines.join('\n'), SYNTAX, large)
  },
  check(input, dice, dir) {
    const path = join(dir, 'lines')
    const content = Buffer.concat([input, Buffer.from('\n{"last":true}\n')])
    const texts = String(content)
      .split('\n')
      .map((line) => line.trim())
    const wanted = texts.flatMap((line) => (/^\{.*\}$/s.test(line) && parseJson(line)) || [])
    const read: unknown[] = []
    let end = 0
    rewrite(path, '')
    for (const chunk of dice.split(content, 8)) {
      appendFileSync(path, chunk)
      for (let more = true; more; ) {
        const lines = readJsonLines(path, end, 1 + (content.length >> 6) + dice.size(100))
        assert.ok(lines)
        for (const { offset, value } of lines.records) {
          assert.ok(offset === 0 || content[offset - 1] === 0x0a, 'a record starts within a line')
          read.push(value)
        }
        ;({ end, more } = lines)
      }
    }
    assert.deepEqual(read, wanted)
    assert.deepEqual(read.at(-1), { last: true })
  },
}

const timestamp = '2026-01-01T00:00:00Z'
const claudeLines = once(() =>
  recordedLines('claude').filter((line) =>
    /"(message|queued_command|compact_boundary)"/.test(line),
  ),
)

export const claudeTranscripts: Target = {
  generate: (dice, large) => damaged(dice, claudeLines(), CLAUDE_WORDS, large),
  check(input, dice, dir) {
    const path = join(dir, 'session.jsonl')
    const last = { type: 'user', uuid: 'last', timestamp, message: { content: 'the end' } }
    checkGrowing(path, input, dice, (...how) => readBatch(path, ...how), JSON.stringify(last))
  },
}

const THREAD = '01a2ada1-3b13-76f3-a935-9ff5ba809308'
const codexLines = once(() =>
  recordedLines('codex').filter((line) =>
    /_call|item_completed|_message|token_|history_base/.test(line),
  ),
)

export const codexRollouts: Target = {
  generate: (dice, large) => damaged(dice, codexLines(), CODEX_WORDS, large),
  async check(input, dice, dir) {
    const path = join(dir, 'archived_sessions', `rollout-2026-12-25T14-35-54-${THREAD}.jsonl`)
    const source = { conversation: { id: THREAD, used: true, transcript: path }, env: {} }
    const payload = { type: 'user_message', client_id: 'm_last', message: 'the end' }
    const last = JSON.stringify({ type: 'event_msg', timestamp, payload, other: '\u2028' })
    checkGrowing(
      path,
      input,
      dice,
      (at, size) => transcriptsInBatchesOf(size).read(source, at),
      last,
    )
    assert.equal(await isOnRecord(dir, THREAD, 'm_last'), true)
  },
}

const opencodeRows = once(() => {
  const [writes = ''] = fixtures('opencode', '.jsonl').values()
  const all = writes
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const rows = (kind: string): string[] =>
    all.flatMap((write) => (write[kind] ? JSON.stringify(write[kind]) : []))
  return {
    messages: rows('message'),
    parts: rows('part').filter((row) => /"(text|tool)"/.test(row)),
  }
})

const store = once((dir) => {
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(join(dir, 'store.db'))
  database.exec(`
    PRAGMA synchronous = OFF;
    CREATE TABLE session (id, parent_id);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data);
    INSERT INTO session VALUES ('s', 's')`)
  return database
})

/** Each line is the row of a part, under a recorded message that may be damaged too. */
export const opencodeStore: Target = {
  generate: (dice, large) => damaged(dice, opencodeRows().parts, CLAUDE_WORDS, large),
  check(input, dice, dir) {
    const database = store(dir)
    const put = (at: number, message: string, part: string): void => {
      database.prepare("INSERT INTO message VALUES (?, 's', ?, ?)").run(`m${at}`, at, message)
      database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(`p${at}`, `m${at}`, part)
    }
    database.exec('BEGIN; DELETE FROM message; DELETE FROM part')
    for (const [index, part] of String(input).split('\n').entries()) {
      const message = dice.pick(opencodeRows().messages)
      put(index + 1, index % 3 === 2 ? mutateJson(dice, message, [], false) : message, part)
    }
    put(1e6, '{"role":"user","time":{"created":1}}', '{"type":"text","text":"the end"}')
    database.exec('COMMIT')
    const conversation = { id: 's', used: true, transcript: null }
    const source = { conversation, env: { OPENCODE_DB: join(dir, 'store.db') } }
    const read: Read = (...how) => readTranscript(source, ...how)
    const whole = new Gathered().catchUp(read, 2 ** 22)
    assert.deepEqual(new Gathered().catchUp(read, 1 + dice.size(5000)).entries, whole.entries)
    assert.ok(
      [...whole.entries.values()].flatMap(passagesOf).some(({ text }) => text === 'the end'),
    )
  },
}
