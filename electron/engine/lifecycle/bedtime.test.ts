import { expect, test } from 'vitest'
import { BEDTIMES, bedtime } from './bedtime'
import { afterEvent } from './turns'
import { NO_VITALS } from './vitals'

const T = 1_800_000_000_000
const HOUR = 3_600_000
const live = (activity) => ({ state: 'live', pid: 1, activity, detail: null })
const idle = {
  presence: 'on-demand',
  status: live('idle'),
  vitals: { ...NO_VITALS, activeAt: T },
  limit: null,
  retrying: false,
  mail: 'none',
  zoomed: false,
  lastTypedAt: 0,
}
const after = (...events) =>
  events.reduce((vitals, event) => afterEvent(vitals, event, T), NO_VITALS)
const doing = (activity) => ({ type: 'activity', activity, detail: null })
const prompted = { type: 'prompted', text: 'go' }

test.each([
  ['works', { status: live('working') }],
  ['needs the owner', { status: live('needs-you') }],
  ['reports nothing', { status: live('unknown') }],
  ['retries', { status: live('limited'), retrying: true }],
  ['has mail', { mail: 'waiting' }],
  ['is being handed mail', { mail: 'underway' }],
  ['is zoomed', { zoomed: true }],
  ['is always on', { presence: 'always-on' }],
])('an agent that %s has no bedtime', (_, facts) => {
  expect(bedtime({ ...idle, ...facts }, 60)).toBeNull()
})

test('bedtime follows the last turn, the last key and a reset that is to come', () => {
  const limited = (resetsAt) => ({
    ...idle,
    status: live('limited'),
    limit: { cause: 'rate-limit', text: '', resetsAt },
  })
  expect(bedtime(idle, 60)).toEqual({ at: T + HOUR, cause: 'idle' })
  expect(bedtime(idle, 0.5).at).toBe(T + 30_000)
  expect(bedtime(idle, 0)).toBeNull()
  expect(bedtime({ ...idle, lastTypedAt: T + HOUR }, 60).at).toBe(T + HOUR + BEDTIMES.afterTypingMs)
  expect(bedtime(limited(null), 60).at).toBe(T + HOUR)
  expect(bedtime(limited(T + 5 * HOUR), 60).at).toBe(T + 5 * HOUR + BEDTIMES.afterResetMs)
})

test('an activity that is reported again, or a dialog that the owner opens, is no turn', () => {
  const events = ['unknown', 'idle', 'needs-you', 'idle'].map(doing)
  expect(after(...events)).toBe(NO_VITALS)
})

test('an ephemeral agent is done after its turn, and not between its prompt and its work', () => {
  const ephemeral = (vitals, facts) =>
    bedtime({ ...idle, presence: 'ephemeral', vitals, ...facts }, 0)
  const done = after(prompted, doing('working'), doing('idle'))
  expect(ephemeral(after(doing('working'), doing('idle')))).toBeNull()
  expect(ephemeral(after(prompted, doing('idle'))).at).toBe(T + BEDTIMES.afterPromptMs)
  expect(ephemeral(done)).toEqual({ at: T + BEDTIMES.afterTurnMs, cause: 'done' })
  expect(ephemeral(done, { zoomed: true })).toBeNull()
  expect(ephemeral(done, { zoomed: true, mail: 'waiting' })).not.toBeNull()
  expect(ephemeral(done, { mail: 'underway' })).toBeNull()
})
