import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BOOT_TIMES, nextBootStep } from './boot'

const view = fc.record({
  screen: fc.constantFrom(
    { type: 'loading' },
    { type: 'prompt' },
    { type: 'hopeless', reason: 'no login' },
    { type: 'dialog', title: 'Go on?' },
  ),
  connected: fc.boolean(),
  answering: fc.boolean(),
  shownMs: fc.nat(2 * BOOT_TIMES.limit),
})

test('ready needs a prompt, and a dialog never times out', () => {
  fc.assert(
    fc.property(view, (seen) => {
      const possible = {
        loading: ['wait', 'failed'],
        prompt: ['wait', 'ready'],
        hopeless: ['failed'],
        dialog: seen.answering ? ['wait'] : ['wait', 'ask-owner'],
      }
      expect(possible[seen.screen.type]).toContain(nextBootStep(seen).type)
    }),
    { seed: 9, numRuns: 1000 },
  )
})

test('every wait ends in a step when its time is up', () => {
  fc.assert(
    fc.property(view, (any) => {
      const seen = { ...any, answering: false }
      const step = nextBootStep(seen)
      const shownMs = seen.shownMs + (step.type === 'wait' ? step.ms : 0)
      expect(nextBootStep({ ...seen, shownMs }).type).not.toBe('wait')
    }),
    { seed: 10, numRuns: 1000 },
  )
})
