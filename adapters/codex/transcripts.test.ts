import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { rolloutsSince } from './rollout-files'
import { transcripts, transcriptsInBatchesOf } from './transcripts'

/** Rollouts of the real CLI, with its own prompts and settings cut short. */
const RECORDED = join(import.meta.dirname, 'fixtures', 'home')
const CODE_MODE = '01a2ada1-3b13-76f3-a935-9ff5ba809308'
const REWOUND = '01a2ada1-4350-7622-9c2e-a34e4f580432'
const FORK = '01a2ada1-4c0d-7601-ba1a-de10e163151a'
const LEGACY = '01a2ada1-4c9a-7f13-8acd-3baa2acdb8a4'

const scratch = mkdtempSync(join(tmpdir(), 'muster-rollouts-'))
afterAll(() => rmSync(scratch, { recursive: true }))

const source = (id, home = RECORDED, transcript = null) => ({
  conversation: { id, used: true, transcript },
  env: { CODEX_HOME: home },
})
const whole = (id) => transcripts.read(source(id), null)
const told = (id) =>
  whole(id).entries.map(({ kind, tool, text }) => [tool ? `${kind} ${tool}` : kind, text])

const lookingAround = (patched) => [
  ['prompt', 'Look around.'],
  ['reply', 'I will look.'],
  ['call exec_command', 'echo one; echo two >&2; exit 3'],
  ['result exec_command', 'one\ntwo\nProcess exited with code 3'],
  ['call apply_patch', '*** Begin Patch\n*** Add File: a.txt\n+alpha\n*** End Patch\n'],
  ...patched,
  ['call notes.note', '{"text":"hi"}'],
  ['result notes.note', 'Noted.'],
  ['reply', 'It is **done**.'],
  ['prompt', 'Delegate.'],
  ['call spawn_agent', expect.stringContaining('Count the files.')],
  ['result spawn_agent', expect.any(String)],
  ['reply', 'Done.'],
]

test('a conversation in code mode reads as what was said and done, and nothing injected', () => {
  expect(told(CODE_MODE)).toEqual([
    ...lookingAround([]),
    ['prompt', 'Wait.'],
    ['note', 'The turn was interrupted.'],
    ['prompt', 'Go on.'],
    ['note', expect.stringContaining('hit your usage limit')],
    ['prompt', '!echo mine'],
    ['result shell', 'mine'],
    ['note', 'The conversation was compacted.'],
  ])
  expect(whole(CODE_MODE).entries[0].at).toBeGreaterThan(Date.parse('2026-12-25T14:35:54Z'))
})

test('one with plain calls, in the legacy format, reads the same', () => {
  const patched = ['result apply_patch', 'Success. Updated the following files:\nA a.txt']
  expect(told(LEGACY)).toEqual(lookingAround([patched]))
})

test('a rewind keeps all that was said, and a fork has what it was forked from', () => {
  const prompts = (id) => told(id).flatMap(([kind, text]) => (kind === 'reply' ? [] : text))
  expect(prompts(REWOUND)).toEqual(['One', 'Two', 'The conversation was rewound.', 'Three', 'Four'])
  expect(prompts(FORK)).toEqual(['One', 'Three', 'In the fork'])
})

test.each([
  ['six in turns, a compaction and a subagent', CODE_MODE, 8],
  ['six in turns and a subagent', LEGACY, 7],
  ['also the one that was rewound', REWOUND, 4],
  ['none that a fork inherits', FORK, 1],
])('each answered request is spent once: %s', (_, id, requests) => {
  const { spendings } = whole(id)
  const each = { input: 400, cacheRead: 700, cacheWrite: 100, output: 40, cost: null }
  expect(spendings).toMatchObject(Array(requests).fill(each))
  expect(new Set(spendings.map(({ key }) => key)).size).toBe(requests)
})

test('the context is that of the latest request, and a second read finds nothing new', () => {
  const { context, cursor } = whole(REWOUND)
  expect(context).toEqual({ tokens: 1240, window: 258_400 })
  const nothing = { entries: [], spendings: [], context: null, cursor, more: false }
  expect(transcripts.read(source(REWOUND), cursor)).toEqual(nothing)
  expect(transcripts.read(source(REWOUND), 'damaged')).toEqual(whole(REWOUND))
})

test('a rollout is found by its path, by the home alone, and once archived', () => {
  const home = join(scratch, '.codex')
  cpSync(RECORDED, home, { recursive: true })
  const { path } = rolloutsSince(home, LEGACY).find(({ id }) => id === LEGACY)
  expect(transcripts.read(source(LEGACY, '/nowhere', path), null)).toEqual(whole(LEGACY))
  mkdirSync(join(home, 'archived_sessions'))
  renameSync(path, join(home, 'archived_sessions', basename(path)))
  const adopted = { ...source(LEGACY), env: { HOME: scratch } }
  expect(transcripts.read(adopted, null)).toEqual(whole(LEGACY))
  expect(transcripts.read(source(LEGACY, '/nowhere'), null)).toBeNull()
})

test('reading in any pieces, while the files grow, equals reading whole', () => {
  const size = fc.integer({ min: 300, max: 20_000 })
  const conversation = fc.constantFrom(CODE_MODE, REWOUND, FORK, LEGACY)
  const byKey = (spendings) => spendings.toSorted((a, b) => a.key.localeCompare(b.key))
  fc.assert(
    fc.property(conversation, size, size, (id, step, batchBytes) => {
      const home = mkdtempSync(join(scratch, 'growing-'))
      const read = { entries: [], spendings: [], context: null, cursor: null }
      const catchUp = () => {
        const batch = transcriptsInBatchesOf(batchBytes).read(source(id, home), read.cursor)
        if (!batch) return
        read.entries.push(...batch.entries)
        read.spendings.push(...batch.spendings)
        read.context = batch.context ?? read.context
        read.cursor = batch.cursor
        if (batch.more) catchUp()
      }
      for (const { path } of rolloutsSince(RECORDED, id)) {
        const [bytes, copy] = [readFileSync(path), path.replace(RECORDED, home)]
        mkdirSync(dirname(copy), { recursive: true })
        for (let at = 0; at < bytes.length; at += step) {
          appendFileSync(copy, bytes.subarray(at, at + step))
          catchUp()
        }
      }
      const { entries, spendings, context } = whole(id)
      expect([read.entries, read.context]).toEqual([entries, context])
      expect(byKey(read.spendings)).toEqual(byKey(spendings))
    }),
    { seed: 11, numRuns: 40 },
  )
})
