import { expect, test } from 'vitest'
import { outcomeOf, pauseEnd } from './outcome'

const T = 1_800_000_000_000
const MINUTE = 60_000
const agent = { kind: 'agent', presence: 'on-demand', wasReady: true, deaths: [] }
const killed = (at) => ({
  exit: { at, status: null, signal: 'SIGKILL' },
  screen: 'last words\n──',
  explanation: null,
})

test('deaths that are too far apart to fail it double the pause, up to a minute', () => {
  let deaths = []
  const pauses = [3, 6, 9, 12, 15, 18, 21, 24, 60].map((minutes) => {
    const at = T + minutes * MINUTE
    const outcome = outcomeOf({ ...agent, deaths }, killed(at))
    deaths = outcome.deaths
    return (pauseEnd(deaths, at) - at) / 1000
  })
  expect(pauses).toEqual([1, 2, 4, 8, 16, 32, 60, 60, 1])
})

test('the third death in five minutes gives the cause and the last lines', () => {
  expect(outcomeOf({ ...agent, deaths: [T - 5 * MINUTE, T - 1] }, killed(T))).toEqual({
    type: 'failed',
    reason: 'It died 3 times in 5 minutes. It was ended by SIGKILL. Last lines: last words',
  })
})

test('a start that fails for a stated cause is not tried again', () => {
  const remains = { ...killed(T), explanation: 'It cannot find its conversation.' }
  expect(outcomeOf({ ...agent, wasReady: false }, remains)).toEqual({
    type: 'failed',
    reason: remains.explanation,
  })
})

test('deaths from before the clock was set back neither fail it nor stretch its pause', () => {
  const deaths = [T + 30 * MINUTE, T + 50 * MINUTE]
  expect(outcomeOf({ ...agent, deaths }, killed(T))).toMatchObject({ type: 'crashed', deaths: [T] })
  expect(pauseEnd(deaths, T)).toBe(T + 2000)
})
