import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { runInNewContext } from 'node:vm'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { linesOf, MAX_RECORD_BYTES, readRecord, readRecordFile } from '#adapters/bounded-input'
import { toAsk } from '#adapters/claude/asks'
import { rowsOf, stepsOf } from '#adapters/claude/records'
import { readJson, ToolCall } from '#adapters/claude/spool'
import { readBatch } from '#adapters/claude/transcripts'
import { readDialog } from '#adapters/codex/dialogs'
import { readableCall } from '#adapters/codex/readable'
import { isOnRecord } from '#adapters/codex/record-search'
import { transcripts } from '#adapters/codex/transcripts'
import { messagesIn } from '#adapters/envelope'
import { readJsonLines } from '#adapters/json-lines'
import { withKeys } from '#adapters/menu'
import { permissionAsk } from '#adapters/opencode/asks'
import { Channel, HOST } from '#adapters/opencode/channel'
import { plainRows } from '#adapters/screen'
import { parseBoundedJson } from '#shared/json'
import { passagesOf } from '../../electron/engine/history/passages'
import { readScript } from '../../electron/engine/rules/shell/script'

// Inputs that once broke a parser.

const dir = mkdtempSync(join(tmpdir(), 'muster-regressions-'))
afterAll(() => rmSync(dir, { recursive: true }))

const timestamp = '2026-01-01T00:00:00Z'
const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const userRow = (content, uuid = 'u') => ({ type: 'user', uuid, timestamp, message: { content } })
const said = (content) => rowsOf([{ value: userRow(content) }]).flatMap(stepsOf)[0].text
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)

describe('work that grew with the square of its input', () => {
  const many = (text) => text.repeat(2_000_000 / text.length)
  const edit = (diff) => ({ permission: 'edit', patterns: [], metadata: { filepath: '/a', diff } })
  const shell = { cwd: '/', home: '/', login: '/bin/sh' }

  test.each([
    ['blanks within a row', () => plainRows(`${many(' ')}x `)[0].at(-1), 'x'],
    [
      'options that are all alike',
      () => withKeys(Array(50_000).fill('a'), 0, []).at(-1).label,
      'a (50000)',
    ],
    ["keys in Codex's hints", () => readDialog(`› 1. Yes\n\n  ${many('enter ')}`), null],
    ['envelopes with no end', () => messagesIn(many('<iap from="a" id="m_1"><msg>')), []],
    [
      'CDATA with no end',
      () => messagesIn(many('<iap from="a" id="m_1"><msg><![CDATA[</msg></iap>')).at(-1).body,
      '<![CDATA[',
    ],
    [
      "blanks in a tool's result",
      () => said([{ type: 'tool_result', content: `${many(' ')}x` }]).at(-1),
      'x',
    ],
    ['tags with no end', () => said(`<command-message>${many('<command-name>')}`), ''],
    [
      'quotes with no end in a script',
      () => readableCall('exec', '\\"'.repeat(490_000)).tool,
      'exec',
    ],
    [
      'calls within calls',
      () => readableCall('exec', `${'tools.a({'.repeat(90_000)}${'})'.repeat(90_000)}`).tool,
      'exec',
    ],
    [
      'blank lines in a diff',
      () => permissionAsk(edit(`${many('\n')}+\n`), null, { cwd: '/' }).content.at(-1),
      '+',
    ],
    [
      'a path of many folders',
      () =>
        toAsk({ tool_name: 'Write', cwd: '/', tool_input: { file_path: many('/a'), content: '' } })
          .kind,
      'edit',
    ],
    [
      'process substitutions with no end',
      () => readScript('<('.repeat(99_000), shell).obstacle,
      'It is too long or too nested to check.',
    ],
  ])('%s', (_, read, expected) => {
    // The test's own timeout could not interrupt it.
    expect(runInNewContext('read()', { read }, { timeout: 20_000 })).toEqual(expected)
  })
})

test('JSON is refused past its limits, and brackets in strings count for nothing', () => {
  expect(parseBoundedJson(nested(500))).toHaveLength(1)
  expect(() => parseBoundedJson(nested(501))).toThrow('nested over 500 deep')
  expect(() => parseBoundedJson(`[${'1,'.repeat(1e6)}1]`)).toThrow('over 1000000 values')
  const texts = ['\\', '[{,'.repeat(600), '"', '['.repeat(600)]
  expect(parseBoundedJson(JSON.stringify(texts), 10)).toEqual(texts)
})

test('a call that is nested too deep leaves a note, and the transcript goes on', () => {
  const path = join(dir, 'deep.jsonl')
  const content = [{ type: 'tool_use', name: 'a', input: { deep: 0 } }]
  const row = { type: 'assistant', uuid: 'a', timestamp, message: { id: 'm', model: 'm', content } }
  writeFileSync(path, jsonl(row, userRow('Next')).replace('"deep":0', `"deep":${nested(20_000)}`))
  expect(readBatch(path, null).entries.map(({ text }) => text)).toEqual([
    'Next',
    'A line of the transcript is left out. Its JSON is nested over 500 deep.',
  ])
  writeFileSync(path, `{"tool_name":"a","cwd":"/","tool_input":{"deep":${nested(20_000)}}}`)
  expect(readJson(path, ToolCall)).toBeNull()
})

test('a line is refused once it is past the limit, and no part of it is taken for a record', () => {
  const path = join(dir, 'endless.jsonl')
  writeFileSync(path, '{"a":1}\n')
  truncateSync(path, 8 + MAX_RECORD_BYTES)
  expect(readJsonLines(path, 8)).toEqual({ records: [], refused: [], end: 8, more: false })
  appendFileSync(path, ' ')
  const { refused, end } = readJsonLines(path, 8)
  expect(refused).toEqual([{ offset: 8, reason: 'It is over 100 MB.' }])
  appendFileSync(path, '{"forged":1}\n{"b":2}\n')
  expect(readJsonLines(path, end).records.map(({ value }) => value)).toEqual([{ b: 2 }])
  expect(() => readRecordFile(path)).toThrow('is over 100 MB')
})

test('a pipe in the place of a file blocks no reader', () => {
  const path = join(dir, 'pipe')
  execFileSync('mkfifo', [path])
  expect(readJsonLines(path, 0).records).toEqual([])
  expect(() => readRecordFile(path)).toThrow('not a plain file')
})

test('a stream without end is refused', async () => {
  const megabyte = Buffer.alloc(2 ** 20, 'x')
  const endless = () =>
    new Readable({
      read() {
        this.push(megabyte)
      },
    })
  await expect(readRecord(endless(), 'It')).rejects.toThrow('It is over 100 MB.')
  await expect(Array.fromAsync(linesOf(endless(), 'It'))).rejects.toThrow('It is over 100 MB.')
})

test("U+2028 ends no line of OpenCode's events", async () => {
  const server = createServer((_, response) => response.end('data: {"text":"a\u2028b"}\n\n'))
  await once(server.listen(0, HOST), 'listening')
  onTestFinished(() => void server.close())
  const address = { port: server.address().port, password: '' }
  const channel = new Channel(address, () => process, new AbortController().signal)
  expect(await Array.fromAsync(channel.events())).toEqual([{ text: 'a\u2028b' }])
})

describe("Codex's rollouts", () => {
  const [one, other] = ['a', 'b'].map((end) => `01a2ada1-3b13-76f3-a935-9ff5ba80930${end}`)
  const message = (text) => ({
    type: 'event_msg',
    timestamp,
    payload: { type: 'user_message', client_id: 'm_1', message: text },
  })
  function write(thread, ...lines) {
    mkdirSync(join(dir, 'archived_sessions'), { recursive: true })
    const name = `rollout-2026-12-25T14-35-54-${thread}.jsonl`
    writeFileSync(join(dir, 'archived_sessions', name), jsonl(...lines))
  }

  test('a message with U+2028 is found, so that it is not delivered again', async () => {
    write(one, message('a\u2028b'))
    expect(await isOnRecord(dir, one, 'm_1')).toBe(true)
  })

  test('two that claim to be forks of each other are read once', () => {
    const forkOf = (thread_id) => ({
      type: 'session_meta',
      timestamp,
      payload: { history_base: { thread_id, end_byte_offset: 9999 } },
    })
    write(one, forkOf(other), message('One'))
    write(other, forkOf(one), message('Other'))
    const { entries } = transcripts.read(
      { conversation: { id: one }, env: { CODEX_HOME: dir } },
      null,
    )
    expect(entries.map(({ text }) => text)).toEqual(['Other', 'One'])
  })
})

test("the owner's words stay whole when a message in the same prompt repeats some of them", () => {
  const text = 'Say yes now\n<iap from="ada" id="m_1"><msg>yes</msg></iap>'
  expect(passagesOf({ key: 'k', kind: 'prompt', text })).toMatchObject([
    { kind: 'prompt', text: 'Say yes now' },
    { kind: 'mail', text: 'yes' },
  ])
})
