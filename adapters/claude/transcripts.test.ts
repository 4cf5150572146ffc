import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { readBatch, transcripts } from './transcripts'

/** Recorded from Claude Code 2.1.358, less its copies of each request and most of its bookkeeping. */
const FILES = ['session.jsonl', 'session/subagents/agent-ae54889f8a97d3010.jsonl']
const recorded = (name) => join(import.meta.dirname, 'fixtures', name)
const whole = readBatch(recorded(FILES[0]), null)

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-transcript-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  return dir
}

test('a conversation reads without commands, reminders, summaries or what its subagent said', () => {
  expect(whole.entries.map(({ kind, tool, text }) => [kind, tool, text])).toEqual([
    ['prompt', null, 'hello'],
    ['reply', null, '**Hi** there'],
    ['prompt', null, expect.stringMatching(/^<iap from="owner"[\s\S]*<\/iap>$/)],
    ['reply', null, 'Looking.'],
    ['call', 'Bash', 'echo one'],
    ['call', 'Read', 'file_path: /srv/demo/project/README.md'],
    ['result', 'Read', '1\t# ada\n2\t'],
    ['result', 'Bash', 'one'],
    ['call', 'Bash', 'exit 3'],
    ['result', 'Bash', 'Exit code 3'],
    ['reply', null, 'All seen.'],
    ['prompt', null, 'delegate'],
    ['call', 'Agent', 'description: An errand\nprompt: errand\nsubagent_type: general-purpose'],
    ['result', 'Agent', expect.stringContaining('agent launched')],
    ['reply', null, 'delegated'],
    ['note', null, 'Agent "An errand" finished'],
    ['reply', null, 'OK.'],
    ['prompt', null, 'slow'],
    ['reply', null, 'thinking\n\naloud'],
    ['note', null, 'Interrupted.'],
    ['prompt', null, 'queue'],
    ['call', 'Bash', 'sleep 2'],
    ['result', 'Bash', '(Bash completed with no output)'],
    ['prompt', null, 'meanwhile'],
    ['reply', null, 'Done.'],
    ['prompt', null, 'bad'],
    ['note', null, 'API Error: 400 Scripted error 400'],
    ['prompt', null, '!echo shell'],
    ['result', 'Bash', 'shell'],
    ['reply', null, 'OK.'],
    ['note', null, 'The conversation was compacted.'],
    ['prompt', null, 'after'],
    ['reply', null, 'Compacted.'],
  ])
  expect(new Set(whole.entries.map(({ key }) => key)).size).toBe(whole.entries.length)
})

test("a request counts once however many blocks it has, a subagent's too, and an error's not", () => {
  expect(whole.spendings).toHaveLength(12 + 2)
  for (const spending of whole.spendings)
    expect(spending).toMatchObject({ input: 1200, output: 40, cacheRead: 0, cost: null })
  expect(whole.context).toEqual({ tokens: 1200, window: null })
})

test('the context holds what was cached, and shrinks with a compaction', () => {
  const path = join(scratch(), 's.jsonl')
  const text = readFileSync(recorded(FILES[0]), 'utf8')
    .replaceAll('"cache_read_input_tokens":0', '"cache_read_input_tokens":50000')
    .replaceAll('"cache_creation_input_tokens":0', '"cache_creation_input_tokens":300')
  writeFileSync(path, text.slice(0, text.indexOf('compact_boundary')))
  const before = readBatch(path, null)
  expect(before.context.tokens).toBe(51_500)
  expect(before.spendings[0]).toMatchObject({ input: 1200, cacheRead: 50_000, cacheWrite: 300 })
  writeFileSync(path, text.slice(0, text.indexOf('isCompactSummary')))
  expect(readBatch(path, before.cursor).context.tokens).toBe(3075)
})

test('an adopted conversation is found by its id, and a damaged cursor starts over', () => {
  const HOME = scratch()
  const id = 'dd5374b7-aa61-495e-96f3-e6117cc64db4'
  const source = { conversation: { id, used: true, transcript: null }, env: { HOME } }
  expect(transcripts.read(source, null)).toBeNull()
  mkdirSync(join(HOME, '.claude/projects/-elsewhere'), { recursive: true })
  copyFileSync(recorded(FILES[0]), join(HOME, `.claude/projects/-elsewhere/${id}.jsonl`))
  expect(transcripts.read(source, '{').entries).toEqual(whole.entries)
})

test('reading in any pieces, while the files grow, equals reading whole', () => {
  const dir = scratch()
  mkdirSync(dirname(join(dir, FILES[1])), { recursive: true })
  const contents = FILES.map((name) => readFileSync(recorded(name)))
  const writes = fc.array(fc.tuple(fc.nat(1), fc.nat(12_000)), { maxLength: 15 })
  const property = fc.property(writes, fc.integer({ min: 1, max: 30_000 }), (steps, batchBytes) => {
    for (const name of FILES) writeFileSync(join(dir, name), '')
    const written = [0, 0]
    const batches = []
    for (const [file, bytes] of [...steps, [0, 1e9], [1, 1e9]]) {
      const piece = contents[file].subarray(written[file], written[file] + bytes)
      appendFileSync(join(dir, FILES[file]), piece)
      written[file] += piece.length
      do batches.push(readBatch(join(dir, FILES[0]), batches.at(-1)?.cursor ?? null, batchBytes))
      while (batches.at(-1).more)
    }
    const byKey = (spendings) => new Map(spendings.map((spending) => [spending.key, spending]))
    expect(batches.flatMap(({ entries }) => entries)).toEqual(whole.entries)
    expect(byKey(batches.flatMap(({ spendings }) => spendings))).toEqual(byKey(whole.spendings))
    expect(batches.findLast(({ context }) => context).context).toEqual(whole.context)
  })
  fc.assert(property, { seed: 5, numRuns: 40 })
})
