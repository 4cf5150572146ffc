import { expect, test, vi } from 'vitest'
import { CodexCourier, SETTLE } from './courier'

vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }))
vi.mock('./record-search', () => ({ isOnRecord: async () => false }))

/** Looks for a message that is not on record, on a server that begins a turn after so many answers. */
function trace(answersBeforeTurn: number) {
  let answers = 0
  const read = async (method) =>
    method === 'thread/read'
      ? { thread: { status: { type: answers++ < answersBeforeTurn ? 'idle' : 'active' } } }
      : { data: ['thread'] }
  const observer = { refresh: async () => {}, conversation: { id: 'thread' }, channel: { read } }
  const courier = new CodexCourier({ link: { observer }, home: '/nonexistent' })
  return courier.trace('m_1', { id: 'thread', used: true, transcript: null })
}

test('a message is absent only once the server has answered many times with no turn', async () => {
  expect(await trace(SETTLE.answers)).toBe('absent')
  expect(await trace(SETTLE.answers - 1)).toBe('unsure')
  expect(await trace(1)).toBe('unsure')
})
