import { expect, test } from 'vitest'
import { ServerEvent } from './api'
import { SESSION, WRITES } from './fixtures/recorded-store'
import { REVOKED } from './plugin/tickets'
import { Turn } from './turn'

const IDLE = {
  type: 'session.status',
  properties: { sessionID: SESSION, status: { type: 'idle' } },
}

const failing = (error: object) => ({
  type: 'session.error',
  properties: { sessionID: SESSION, error },
})

/** The events that went with the recorded rows. */
const EVENTS = WRITES.flatMap(({ message, part }) => {
  if (part) return [{ type: 'message.part.updated', properties: { part } }]
  if (message?.sessionID !== SESSION) return []
  const ended = message.time.completed && message.finish !== 'tool-calls'
  return [
    ...(message.error ? [failing(message.error)] : []),
    { type: 'message.updated', properties: { info: message } },
    ...(ended ? [IDLE] : []),
  ]
})

function said(events: object[]): string[] {
  const turn = new Turn()
  return events
    .flatMap((event) => turn.take(ServerEvent.parse(event), SESSION) ?? [])
    .map(({ type, text }) => `${type} ${text}`)
}

test("a `!` line, a compaction, a subagent's words and a cut reply are no turn's", () => {
  expect(said(EVENTS)).toEqual([
    'prompted Greet me.',
    'replied Hello, **owner**.',
    'prompted Count.',
    'replied Three.',
    'prompted Delegate.',
    'replied Done.',
    'prompted Fail.',
    'prompted Wait.',
    'prompted Again.',
    'replied Once more.',
  ])
})

test('the refusal of a late copy does not end the turn that runs', () => {
  const late = failing({ name: 'UnknownError', data: { message: `Error: ${REVOKED}` } })
  expect(said(EVENTS.flatMap((event) => [event, late]))).toEqual(said(EVENTS))
})
