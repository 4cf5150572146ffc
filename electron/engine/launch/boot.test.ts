import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BOOT_TIMES, nextBootStep } from './boot'

const ms = fc.nat(2 * BOOT_TIMES.limit)
const grant = fc.constantFrom('folder', 'mcp', 'imports')
const view = fc.record({
  screen: fc.oneof(
    fc.constantFrom(
      { type: 'loading' },
      { type: 'prompt' },
      { type: 'hopeless', reason: 'no login' },
    ),
    fc.record({
      type: fc.constant('dialog'),
      title: fc.string(),
      accept: fc.option(fc.record({ trust: grant, key: fc.string() })),
    }),
  ),
  connected: fc.boolean(),
  trust: fc.record({ folder: fc.boolean(), mcp: fc.boolean(), imports: fc.boolean() }),
  stillMs: ms,
  typeMs: ms,
  pressedMs: fc.option(ms),
})

test('a key needs that very trust, ready needs a prompt, and a dialog never times out', () => {
  fc.assert(
    fc.property(view, (seen) => {
      const { screen, trust } = seen
      const possible = {
        loading: ['wait', 'failed'],
        prompt: ['wait', 'ready'],
        hopeless: ['failed'],
        dialog: ['wait', screen.accept && trust[screen.accept.trust] ? 'press' : 'ask-owner'],
      }
      expect(possible[screen.type]).toContain(nextBootStep(seen).type)
    }),
    { seed: 9, numRuns: 1000 },
  )
})

test('every wait ends in a step when its time is up', () => {
  fc.assert(
    fc.property(view, (seen) => {
      const step = nextBootStep(seen)
      const waited = step.type === 'wait' ? step.ms : 0
      const pressedMs = seen.pressedMs === null ? null : seen.pressedMs + waited
      const later = {
        ...seen,
        stillMs: seen.stillMs + waited,
        typeMs: seen.typeMs + waited,
        pressedMs,
      }
      expect(nextBootStep(later).type).not.toBe('wait')
    }),
    { seed: 10, numRuns: 1000 },
  )
})
