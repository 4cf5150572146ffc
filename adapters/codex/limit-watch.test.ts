import fc from 'fast-check'
import { expect, test } from 'vitest'
import { LimitWatch } from './limit-watch'

const error = { message: 'At capacity.', codexErrorInfo: 'serverOverloaded' }
const limit = { cause: 'overload', text: 'At capacity.', resetsAt: null }
const prompt = (clientId) => ({ type: 'userMessage', clientId, content: [] })
const ended = (id, status) => ({ id, status, items: [], error: status === 'failed' ? error : null })
const reply = { type: 'agentMessage', text: '' }

test('a limit outlasts an interrupt, a new prompt and the owner’s command, and not an answer', () => {
  const watch = new LimitWatch(null, true)
  watch.itemStarted('1', prompt('m_1'))
  watch.willRetry('1', error)
  expect(watch.report).toEqual({ type: 'limit', limit, retrying: true, unbegun: 'm_1' })
  watch.turnEnded(ended('1', 'interrupted'))
  watch.itemStarted('2', { type: 'commandExecution', source: 'userShell' })
  watch.turnEnded(ended('2', 'completed'))
  watch.itemStarted('3', prompt('m_2'))
  expect(watch.report).toEqual({ type: 'limit', limit, retrying: false, unbegun: 'm_1' })
  watch.itemStarted('3', reply)
  expect(watch.report).toEqual({ type: 'limit', limit: null })
  watch.turnEnded(ended('3', 'failed'))
  expect(watch.report).toEqual({ type: 'limit', limit, retrying: false, unbegun: null })
})

test('a message that only met the owner’s turn did not begin it', () => {
  const watch = new LimitWatch(null, true)
  for (const clientId of [null, 'm_1']) watch.itemStarted('1', prompt(clientId))
  watch.turnEnded(ended('1', 'failed'))
  expect(watch.report).toMatchObject({ limit, unbegun: null })
})

test('an engine that takes over in the middle of a turn reports what the first would have', () => {
  const steps = fc.array(fc.constantFrom('answer', 'retry'))
  const ending = fc.constantFrom(null, 'completed', 'failed', 'interrupted')
  fc.assert(
    fc.property(steps, fc.nat(2), ending, (seen, missed, status) => {
      const first = new LimitWatch(null, true)
      first.itemStarted('1', prompt('m_1'))
      for (const step of seen) {
        if (step === 'answer') first.itemStarted('1', reply)
        else first.willRetry('1', error)
      }
      const second = new LimitWatch(first.setback, true)
      second.itemStarted('1', prompt('m_1'))
      for (const step of seen) if (step === 'answer') second.itemStarted('1', reply)
      for (const watch of [first, second]) {
        for (let count = 0; count < missed; count++) watch.itemStarted('1', reply)
        if (status) watch.turnEnded(ended('1', status))
      }
      expect(second.report).toEqual(first.report)
    }),
    { seed: 3 },
  )
})
