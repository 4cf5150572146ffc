import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { shellWord } from '#shared/shell'
import { valuesOf } from './shell/words'
import { TestGround } from './test-ground'

// The shells themselves say what a line runs: their PATH holds only stubs that report each call.

const SCALE = process.env.MUSTER_TEST_LONG ? 10 : 1
const SHELLS = ['/bin/bash', '/bin/dash', '/bin/zsh'].filter(existsSync)
const RULES = ['allow command npm test']

const ground = new TestGround()
const bin = join(ground.root, 'bin')
mkdirSync(bin)
symlinkSync('/bin/bash', join(bin, 'bash'))
for (const name of ['npm', 'x']) {
  const stub = `#!/bin/sh\nprintf '%s\\037' "$A" ${name} "$@" '\x1e' >&9\n`
  writeFileSync(join(bin, name), stub, { mode: 0o755 })
}

/** Each call, as the value of `A` and then its words. */
function callsOf(shell: string, line: string): string[][] {
  const { output } = spawnSync(shell, ['-c', line], {
    cwd: ground.cwd,
    env: { PATH: bin, HOME: ground.home },
    stdio: [...Array<'ignore'>(9).fill('ignore'), 'pipe'],
    encoding: 'utf8',
  })
  const records = String(output[9]).split('\x1f\x1e\x1f').slice(0, -1)
  return records.map((record) => record.split('\x1f'))
}

const { line: compound } = fc.letrec<{ line: string }>((tie) => {
  const inner = tie('line')
  const around = (...forms: string[]): fc.Arbitrary<string> =>
    fc.tuple(fc.constantFrom(...forms), inner).map(([form, line]) => form.replace('_', () => line))
  return {
    line: fc.oneof(
      { maxDepth: 4 },
      { weight: 4, arbitrary: fc.constantFrom('npm test', 'npm test "a; x"', 'npm test', 'x') },
      {
        weight: 3,
        arbitrary: fc
          .tuple(inner, fc.constantFrom(';', '&&', '||', '&', '|', '\n', ' #\\\n'), inner)
          .map((parts) => parts.join(' ')),
      },
      around('( _ )', '{ _; }', '_ 2>&1', '_ > f', 'A=1 _', 'if _; then x; fi', '_ &>/dev/null x'),
      around('npm test $( _ )', 'npm test "`_`"', 'npm test <( _ )', 'npm test <<E\n$( _ )\nE\n'),
      inner.map((line) => `bash -c ${shellWord(line)}`),
    ),
  }
})

const SCRAPS = [
  ...' \t\n\r;&|()<>{}[]\'"`\\$#*?~=!,:-^%1xAé\u00a0\u2028',
  ...[' ', ' x', '\\\n', "''", '""', '..', '&&', '$(', '$A', ' 2>&1', ';npm test', '\nnpm test'],
]
const scraps = fc.array(fc.constantFrom(...SCRAPS), { maxLength: 6 }).map((all) => all.join(''))
const mangled = fc
  .tuple(fc.constantFrom('npm test ', 'npm test', 'npm test "', "npm test '"), scraps)
  .map(([start, rest]) => start + rest + (/["']$/.exec(start)?.[0] ?? ''))

/** Gives how many lines were allowed, so that a rule which allows nothing cannot pass. */
function check(lines: fc.Arbitrary<string>, numRuns: number): number {
  const allowed = new Set<string>()
  fc.assert(
    fc.property(lines, (line) => {
      if (allowed.has(line) || ground.verdict(RULES, line) !== 'allow') return
      const foreseen = ground.read(line).calls.map(({ words }) => ['', ...valuesOf(words)])
      for (const shell of SHELLS) {
        for (const call of callsOf(shell, line)) {
          expect(call.slice(0, 3), shell).toEqual(['', 'npm', 'test'])
          expect(foreseen, shell).toContainEqual(call)
        }
      }
      expect(readdirSync(ground.cwd)).toEqual(['src'])
      allowed.add(line)
    }),
    { seed: 3, numRuns: numRuns * SCALE },
  )
  return allowed.size
}

test.each(SHELLS)('the stubs report what %s runs', (shell) => {
  expect(callsOf(shell, 'npm test "a b" >/dev/null; A=1 x')).toEqual([
    ['', 'npm', 'test', 'a b'],
    ['1', 'x'],
  ])
})

test('no compound command gets past a prefix rule', () => {
  expect(check(compound, 800)).toBeGreaterThan(30)
})

test('whatever characters follow the prefix, an allowed line runs just as it was read', () => {
  expect(check(mangled, 500)).toBeGreaterThan(100)
})

test('a denied program is found wherever a compound command runs it', () => {
  fc.assert(
    fc.property(compound, (line) => {
      const { obstacle } = ground.read(line)
      if (ground.verdict(['deny command x'], line) === 'deny' || obstacle?.includes('parsed'))
        return
      expect(callsOf('/bin/bash', line).map(([, program]) => program)).not.toContain('x')
    }),
    { seed: 4, numRuns: 100 * SCALE },
  )
})
