import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseOptions } from './options'
import { describeTally } from './report'
import { schedule } from './schedule'

const FAULTS = [{ kind: 'a' }, { kind: 'b', hosts: ['serve'] }, { kind: 'c', hosts: ['window'] }]

const drawn = (seed, count) =>
  schedule(seed, count, FAULTS, 3).map((plan) => ({ ...plan, random: plan.random.int(0, 1e9) }))

test('a seed fixes the schedule, which meets each kind once before any again', () => {
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const plans = drawn(seed, 9)
      expect(drawn(seed, 20).slice(0, 9)).toEqual(plans)
      expect(drawn(seed + 1, 9)).not.toEqual(plans)
      for (const start of [0, 3, 6]) {
        const deck = plans.slice(start, start + 3)
        expect(deck.map(({ fault }) => fault.kind).sort()).toEqual(['a', 'b', 'c'])
      }
      for (const { fault, host, parts, cue } of plans) {
        expect(fault.hosts ?? [host]).toContain(host)
        expect([null, ...parts]).toContain(cue)
        expect(new Set(parts).size).toBe(3)
      }
    }),
    { seed: 1, numRuns: 20 },
  )
})

test('the command line picks the seed, the range and the kinds', () => {
  expect(parseOptions([], FAULTS, 7)).toEqual({
    seed: 7,
    from: 1,
    to: 50,
    fleets: 1,
    faults: FAULTS,
  })
  expect(
    parseOptions('--seed 0 --from 4 --faults 2 --fleets 2 --only c,a'.split(' '), FAULTS, 7),
  ).toEqual({ seed: 0, from: 4, to: 5, fleets: 2, faults: [FAULTS[0], FAULTS[2]] })
})

test.each([
  ['--seed x', /--seed takes a whole number .* not "x"/],
  ['--faults 0', /--faults takes a whole number from 1/],
  ['--only d', /no fault "d". The kinds are: a, b, c/],
  ['--fast', /--fast/],
])('%s is refused with the cause', (line, words) => {
  expect(() => parseOptions(line.split(' '), FAULTS, 7)).toThrow(words)
})

test('the tally counts by kind, and a failure names the seed, the fault and the invariant', () => {
  const failure = { invariant: 'all is well', evidence: 'it is not', file: '/notes' }
  const tally = describeTally(7, [
    { number: 1, kind: 'a', amid: ['send'], failure: null },
    { number: 2, kind: 'a', amid: ['send', 'decision'], failure },
  ])
  expect(tally).toMatch(/^a +2 +1 +2 +0 +0 +1$/m)
  expect(tally).toContain('Seed 7, fault 2 (a) broke "all is well": it is not')
  expect(tally).toMatch(/1 passed, 1 failed$/)
})
