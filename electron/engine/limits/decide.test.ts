import fc from 'fast-check'
import { expect, test } from 'vitest'
import { holdFor, nextStep, RESET_SLACK_MS, stallAfter } from './decide'
import { Setback } from './setback'

const RESET = 1_000_000
const AFTER = RESET + RESET_SLACK_MS
const live = (activity) => ({ state: 'live', pid: 1, activity, detail: null })
const limit = (resetsAt, cause = 'rate-limit') => ({ cause, text: '', resetsAt })
const stall = (changes = {}) => ({
  limit: limit(RESET),
  launch: 'l_1',
  retrying: false,
  unbegun: 'm_1',
  released: false,
  ...changes,
})
const situation = (setback, changes = {}) => ({
  setback: { ...Setback.parse({}), ...setback },
  status: live('limited'),
  launch: 'l_1',
  mayFailOver: false,
  hasMail: false,
  ...changes,
})
const resting = (state) => ({ status: { state }, launch: null })

test('a stated reset is waited for, and the agent is prompted unless it retries by itself', () => {
  expect(nextStep(situation({ stall: stall() }), RESET)).toEqual({ type: 'wait', until: AFTER })
  expect(nextStep(situation({ stall: stall() }), AFTER)).toMatchObject({
    type: 'release',
    prompt: true,
  })
  const retrying = { stall: stall({ retrying: true }) }
  expect(nextStep(situation(retrying), AFTER)).toMatchObject({ type: 'release', prompt: false })
  expect(nextStep(situation(retrying, resting('asleep')), AFTER)).toMatchObject({ prompt: true })
  expect(nextStep(situation(retrying, resting('stopped')), 0)).toEqual({ type: 'forget' })
})

test('no reset is ever guessed, and one is acted on once however often it is reported', () => {
  const report = fc.record({
    type: fc.constant('limit'),
    retrying: fc.boolean(),
    unbegun: fc.constant(null),
  })
  fc.assert(
    fc.property(
      fc.constantFrom(null, RESET),
      fc.array(report, { minLength: 1 }),
      (resetsAt, reports) => {
        let kept = null
        let releases = 0
        for (const event of reports) {
          kept = stallAfter(kept, 'l_1', { ...event, limit: limit(resetsAt) })
          if (nextStep(situation({ stall: kept }), Number.MAX_SAFE_INTEGER)?.type !== 'release')
            continue
          releases++
          kept = { ...kept, released: true }
        }
        expect(releases).toBe(resetsAt ? 1 : 0)
      },
    ),
    { seed: 11 },
  )
})

test('a later launch ends a limit only by an answer', () => {
  const kept = stall()
  const none = { type: 'limit', limit: null }
  expect(stallAfter(kept, 'l_1', none)).toBeNull()
  expect(stallAfter(kept, 'l_2', none)).toBe(kept)
  expect(stallAfter(kept, 'l_2', { type: 'replied', text: '' })).toBeNull()
})

test.each([
  [{ limit: limit(RESET) }, ['owner', 'p_1']],
  [{ limit: limit(RESET), released: true }, []],
  [{ limit: limit(null, 'overload') }, []],
  [{ limit: limit(null, 'login') }, ['p_1']],
])('under %o, mail is held from %o', (changes, held) => {
  const now = situation({ stall: stall(changes) })
  const senders = ['owner', 'p_1', 'muster']
  expect(senders.filter((sender) => holdFor(now, { sender, topic: null }, 0))).toEqual(held)
})

test.each([
  [false, RESET, { status: live('idle') }, 0, 'hand-over'],
  [false, RESET, resting('failed'), 0, 'go-back'],
  [true, RESET, resting('asleep'), 0, 'wait'],
  [true, RESET, resting('asleep'), AFTER, 'go-back'],
  [true, RESET, resting('stopped'), 0, 'go-back'],
  [true, RESET, { status: live('idle') }, AFTER, 'go-back'],
  [true, RESET, { status: live('working') }, AFTER, undefined],
  [true, RESET, { status: live('idle'), hasMail: true }, AFTER, undefined],
  [true, null, { status: live('idle') }, AFTER, undefined],
  [true, null, resting('asleep'), 0, 'go-back'],
])('failed over (handed %s, reset %s) and %o at %i: %s', (handed, resetsAt, changes, now, type) => {
  const failedOver = { handed, stall: stall({ limit: limit(resetsAt) }) }
  expect(nextStep(situation({ failedOver }, changes), now)?.type).toBe(type)
})

test('the note about a failover wakes nobody, and never reaches the second runtime', () => {
  const note = { sender: 'muster', topic: 'failover' }
  expect(holdFor(situation({}, resting('asleep')), note, 0)).not.toBeNull()
  expect(holdFor(situation({ failedOver: { handed: true } }), note, 0)).not.toBeNull()
  expect(holdFor(situation({}), note, 0)).toBeNull()
})
