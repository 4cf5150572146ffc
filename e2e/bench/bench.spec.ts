import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '@playwright/test'
import { ROOT } from '../../scripts/setup/project.mjs'
import { IN_LONG_RUN } from '../harness/size'

// These show that the benchmark can measure. They judge no speed.

const bench = (...args) =>
  promisify(execFile)(process.execPath, [join(ROOT, 'scripts', 'bench.mjs'), '--small', ...args])

async function targetsMeasured(...args) {
  const rows = JSON.parse((await bench('--json', ...args)).stdout)
  for (const row of rows) {
    expect(Object.keys(row)).toEqual(['name', 'muster', 'baseline', 'ratio', 'target'])
    expect(row.baseline, row.name).toBeGreaterThan(0)
    expect(row.ratio * row.baseline, row.name).toBeCloseTo(
      row.muster,
      -Math.log10(Math.abs(row.muster) / 100 + 0.01),
    )
  }
  return Object.fromEntries(rows.map(({ name, target }) => [name, target]))
}

test('the benchmark measures the real app beside the floor', async () => {
  expect(await targetsMeasured('echo-p50', 'echo-flood')).toEqual({
    'echo-p50': 1.25,
    'echo-flood': 2,
  })
  await expect(bench('echo')).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no measure "echo"'),
  })
})

test('the benchmark measures every target', IN_LONG_RUN, async () => {
  expect(await targetsMeasured()).toEqual({
    'echo-p50': 1.25,
    'echo-p99': 2,
    'echo-flood': 2,
    'echo-search': 2,
    'echo-remote': 1.5,
    'idle-cpu': 0.05,
    'idle-spawns': 0,
    'busy-cpu': 0.5,
    memory: 1.75,
    start: 2,
    switch: 3,
    wake: 1.5,
    'agent-memory': 0.1,
    'agent-turn': 1.15,
    approval: 0.5,
  })
})
