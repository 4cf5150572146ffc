import { expect, test } from 'vitest'
import { deadlineOf } from './policy'

const T = 1_800_000_000_000
const HOUR = 3_600_000

test.each([0, 8 * HOUR, -HOUR])('a deadline moves with a clock that jumped %i ms', (jumped) => {
  const asked = { kind: 'command', askedAt: T, expiresAt: T + 120_000 }
  expect(deadlineOf(asked, 60, jumped)).toEqual({ at: T + jumped + 60_000, ending: 'denied' })
  expect(deadlineOf(asked, 0, jumped)).toEqual({ at: T + jumped + 120_000, ending: 'expired' })
  expect(deadlineOf({ ...asked, expiresAt: null }, 0, jumped)).toBeNull()
})
