import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FORK, RecordedStore, SESSION, WRITES } from './fixtures/recorded-store'
import { readTranscript } from './transcripts'

const read = (env, id = SESSION, cursor = null, size?: number) =>
  readTranscript({ conversation: { id, used: true, transcript: null }, env }, cursor, size)

const byKey = (items) => Object.fromEntries(items.map((item) => [item.key, item]))

test('a recorded session reads as its conversation, also once OpenCode has ended', () => {
  const store = new RecordedStore().write(...WRITES)
  store.database.close()
  expect(read(store.env).entries.map(({ kind, tool, text }) => [tool ?? kind, text])).toEqual([
    ['prompt', 'Greet me.'],
    ['reply', 'Hello, **owner**.'],
    ['prompt', 'Count.'],
    ['reply', 'Counting.'],
    ['bash', 'seq 3'],
    ['read', 'filePath: missing.txt'],
    ['read', 'File not found: /shop/missing.txt'],
    ['bash', '1\n2\n3\n'],
    ['reply', 'Three.'],
    ['prompt', 'Delegate.'],
    ['task', expect.stringContaining('subagent_type: general')],
    ['task', expect.stringContaining('Helped.')],
    ['reply', 'Done.'],
    ['prompt', 'Fail.'],
    ['note', 'Scripted error 401'],
    ['prompt', 'Wait.'],
    ['reply', 'Half a'],
    ['note', 'Interrupted.'],
    ['bash', 'echo by hand'],
    ['bash', 'by hand\n'],
    ['note', 'The conversation was compacted.'],
    ['prompt', 'Again.'],
    ['reply', 'Once more.'],
  ])
})

test("each request counts once, with the subagent's and without a fork's copies", () => {
  const { env } = new RecordedStore().write(...WRITES)
  const { spendings, context, cursor } = read(env)
  const each = { input: 1000, output: 40, cacheRead: 200, cacheWrite: 0, cost: 0.00366 }
  expect(spendings).toMatchObject(Array(8).fill(each))
  expect(context).toEqual({ tokens: 1240, window: null })
  const copies = read(env, FORK).spendings
  expect(copies).toHaveLength(7)
  expect(Object.keys(byKey([...spendings, ...copies]))).toHaveLength(8)
  const nothing = { entries: [], spendings: [], context: null, cursor, more: false }
  expect(read(env, SESSION, cursor)).toEqual(nothing)
})

test('a compaction empties the context', () => {
  const again = WRITES.findIndex(({ part }) => part?.text === 'Again.')
  const { env } = new RecordedStore().write(...WRITES.slice(0, again))
  expect(read(env).context.tokens).toBe(40)
})

test('the store is found under another name, and a session that it lacks is null', () => {
  const { env } = new RecordedStore('opencode-dev.db').write(...WRITES)
  expect(read(env)).not.toBeNull()
  expect(read({ ...env, OPENCODE_DB: 'opencode-dev.db' })).not.toBeNull()
  expect(read({ ...env, OPENCODE_DB: ':memory:' })).toBeNull()
  expect(read({ ...env, XDG_DATA_HOME: `${env.HOME}/elsewhere` })).toBeNull()
  expect(read(env, 'ses_gone')).toBeNull()
})

test('a damaged row or cursor costs nothing else', () => {
  const store = new RecordedStore().write(...WRITES)
  const { entries } = read(store.env)
  store.database.exec(`UPDATE part SET data = '{"ty' WHERE data LIKE '%Greet me%'`)
  expect(read(store.env, SESSION, 'nonsense').entries).toEqual(entries.slice(1))
})

test('reading in any pieces, while rows are rewritten, equals reading whole', () => {
  const whole = read(new RecordedStore().write(...WRITES).env)
  const pauses = fc.array(fc.boolean(), { minLength: WRITES.length, maxLength: WRITES.length })
  fc.assert(
    fc.property(pauses, fc.integer({ min: 1, max: 4000 }), (pauseAfter, size) => {
      const store = new RecordedStore()
      const batches = []
      for (const [index, write] of WRITES.entries()) {
        store.write(write)
        if (!pauseAfter[index] && index < WRITES.length - 1) continue
        do batches.push(read(store.env, SESSION, batches.at(-1)?.cursor, size))
        while (batches.at(-1).more)
      }
      expect(byKey(batches.flatMap(({ entries }) => entries))).toEqual(byKey(whole.entries))
      expect(byKey(batches.flatMap(({ spendings }) => spendings))).toEqual(byKey(whole.spendings))
      expect(batches.findLast(({ context }) => context).context).toEqual(whole.context)
    }),
    {
      seed: 5,
      numRuns: 15,
      examples: [
        [WRITES.map(() => true), 1],
        [WRITES.map(() => false), 1],
      ],
    },
  )
})
