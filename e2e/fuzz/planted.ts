import assert from 'node:assert/strict'
import type { Target } from './target'

const hoard: Buffer[] = []

/** Goes wrong on one input in twenty. */
function planted(fault: () => void | Promise<void>): Target {
  return {
    generate: (dice) => `${dice.oneIn(20) ? 'bad' : 'good'} ${dice.below(1e9)}`,
    check: (input) => (String(input).startsWith('bad') ? fault() : undefined),
  }
}

/** Faults that the rig's own tests have it catch. */
export const PLANTED: Record<string, Target> = {
  'planted-property': planted(() => assert.fail('It does not hold.')),
  'planted-backtracking': planted(() => void /^(a+)+\1$/.test(`${'a'.repeat(80)}!`)),
  'planted-wait': planted(() => new Promise(() => {})),
  'planted-runaway': planted(() => {
    for (;;) hoard.push(Buffer.alloc(2 ** 20, 1))
  }),
  'planted-leak': planted(() => void hoard.push(Buffer.alloc(2 ** 24))),
  'planted-crash': planted(() => void process.kill(process.pid, 'SIGKILL')),
}
