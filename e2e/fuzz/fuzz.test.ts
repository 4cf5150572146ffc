import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { bundleFuzzer } from '../../scripts/fuzz-bundle.mjs'
import { LONG } from '../harness/size'
import { describeOutcome, fuzz } from './rig'
import { TARGETS } from './targets'

const LONG_FACTOR = 8

const dir = mkdtempSync(join(tmpdir(), 'muster-fuzzer-'))
let child: string
beforeAll(async () => {
  child = await bundleFuzzer('child', dir)
})
afterAll(() => rmSync(dir, { recursive: true }))

test('every file of targets is in the list', () => {
  const folder = join(import.meta.dirname, 'targets')
  const list = readFileSync(join(folder, 'index.ts'), 'utf8')
  const names = readdirSync(folder).map((file) => basename(file, '.ts'))
  expect(names.filter((name) => !list.includes(`import('./${name}')`))).toEqual(['index'])
})

test.each(Object.entries(TARGETS))('%s holds up', async (name, target) => {
  const cases = target.cases * (LONG ? LONG_FACTOR : 1)
  const outcome = await fuzz(name, { child, cases, findings: resolve('test-results', 'fuzz') })
  expect(outcome, describeOutcome(name, outcome)).toMatchObject({ cases })
})

test.each([
  ['backtracking', 'hang', /500 ms of CPU/, { caseCpuMs: 500 }],
  ['runaway', 'memory', /over 400 MB/, { memoryBytes: 400 * 2 ** 20 }],
  ['crash', 'crash', /SIGKILL/, {}],
])(
  'the rig catches a planted %s, and keeps its input by its seed',
  async (name, kind, words, caps) => {
    const outcome = await fuzz(`planted-${name}`, { child, findings: dir, ...caps })
    expect(outcome).toMatchObject({ kind, detail: expect.stringMatching(words) })
    expect(basename(outcome.saved)).toBe(`planted-${name}-${outcome.seed}.input`)
    expect(readFileSync(outcome.saved, 'utf8')).toMatch(/^bad/)
  },
)

test('the seed of a failure repeats it alone', async () => {
  const first = await fuzz('planted-property', { child, findings: dir })
  const input = readFileSync(first.saved, 'utf8')
  rmSync(first.saved)
  expect(first.seed).toBeGreaterThan(1)
  expect(
    await fuzz('planted-property', { child, findings: dir, seed: first.seed, cases: 1 }),
  ).toMatchObject({ kind: 'property', seed: first.seed, saved: first.saved })
  expect(readFileSync(first.saved, 'utf8')).toBe(input)
})

test.each([
  ['leak', { kind: 'leak', detail: expect.stringMatching(/^It kept \d+ MB/) }, {}],
  ['wait', { kind: 'hang', detail: 'It waited for over 300 ms.' }, { caseWallMs: 300 }],
])('the rig catches a planted %s', async (name, fault, caps) => {
  expect(await fuzz(`planted-${name}`, { child, findings: dir, ...caps })).toMatchObject(fault)
})
