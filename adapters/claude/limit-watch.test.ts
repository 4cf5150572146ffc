import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { LimitWatch } from './limit-watch'
import { readSpinner } from './limits'

const recorded = (name) => readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8')
const rowsIn = (name) => recorded(name).trim().split('\n').map(JSON.parse)
const USAGE_LIMIT = rowsIn('usage-limit.jsonl').find((row) => row.isApiErrorMessage)
const REPLY = rowsIn('session.jsonl').find((row) => row.type === 'assistant')

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] }))
afterEach(() => void vi.useRealTimers())

/** A turn that message `m_1` began. */
function turn() {
  const dir = mkdtempSync(join(tmpdir(), 'muster-limit-'))
  onTestFinished(() => rmSync(dir, { recursive: true }))
  const transcript = join(dir, 's.jsonl')
  const state = { betweenTurns: false, transcript, prompt: { at: Date.now(), message: 'm_1' } }
  const reports = []
  let [screen, output] = ['', null]
  const pane = {
    screen: async () => screen,
    onOutput(listener) {
      output = listener
      return () => {}
    },
  }
  const connect = () =>
    new LimitWatch({ dir, pane, report: (e) => reports.push(e) }, state, () => {})
  const watch = connect()
  return {
    watch,
    connect,
    reports,
    async shows(name) {
      screen = recorded(`${name}.ansi`)
      output()
      await vi.advanceTimersByTimeAsync(1000)
    },
    writes(row) {
      vi.advanceTimersByTime(50)
      appendFileSync(transcript, `${JSON.stringify({ ...row, timestamp: new Date() })}\n`)
    },
    fails: (error, last_assistant_message = '', at = Date.now()) =>
      watch.failed({ transcript_path: transcript, error, last_assistant_message }, at),
  }
}

test.each([
  ['retrying-429', { cause: 'rate-limit', text: 'Rate limited', resetsAt: null }],
  ['retrying-401', { cause: 'login', text: 'Authentication failed', resetsAt: null }],
  ['retrying-500', null],
  ['api-error-429', null],
  ['busy', 'streaming'],
])('the spinner in %s', (name, read) => {
  expect(readSpinner(recorded(`${name}.ansi`))).toEqual(read)
})

test('a retry that the conversation quotes is none', () => {
  const quote = '● Look:\n  ✻ Rate limited · retrying in 4s · attempt 4/10\n'
  expect(readSpinner(quote + recorded('ready-inline.ansi'))).toBeNull()
})

test('retries are one limit, which keeps its words when Claude gives up and is told to the next engine', async () => {
  const { shows, writes, fails, connect, reports } = turn()
  for (let retry = 0; retry < 5; retry++) await shows('retrying-429')
  writes({ ...USAGE_LIMIT, quotaLimits: undefined })
  fails('rate_limit', 'API Error: Request rejected (429)')
  connect().repeat()
  const limit = { cause: 'rate-limit', text: 'Rate limited', resetsAt: null }
  expect(reports).toEqual(
    [true, false, false].map((retrying) => ({ type: 'limit', limit, retrying, unbegun: 'm_1' })),
  )
})

test('a failure waits for the transcript, which states the reset', () => {
  const { writes, fails, reports } = turn()
  expect([fails('rate_limit'), reports]).toEqual([false, []])
  writes(USAGE_LIMIT)
  expect(fails('rate_limit', 'resets 3:37pm')).toBe(true)
  const resetsAt = USAGE_LIMIT.quotaLimits.resetsAt * 1000
  expect(reports).toMatchObject([{ limit: { text: 'resets 3:37pm', resetsAt }, unbegun: 'm_1' }])
})

test('with no transcript, neither a reset nor that no work began is guessed', () => {
  const { fails, reports } = turn()
  fails('authentication_failed', '', Date.now() - 5000)
  expect(reports).toMatchObject([{ limit: { cause: 'login', resetsAt: null }, unbegun: null }])
})

test('an answer lifts the limit, and after it the message has begun', async () => {
  const { watch, shows, writes, reports } = turn()
  await shows('retrying-429')
  writes(REPLY)
  await shows('ready-inline')
  await shows('retrying-429')
  watch.rest()
  watch.rest()
  expect(reports).toMatchObject([
    { retrying: true, unbegun: 'm_1' },
    { limit: null },
    { retrying: true, unbegun: null },
    { retrying: false, unbegun: null },
  ])
})

test.each([
  [529, { cause: 'overload' }],
  [500, null],
])('a server error with status %i', (apiErrorStatus, limit) => {
  const { writes, fails, reports } = turn()
  writes({ ...USAGE_LIMIT, quotaLimits: undefined, apiErrorStatus })
  fails('server_error')
  expect(reports).toMatchObject([{ limit }])
})
