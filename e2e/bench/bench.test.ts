import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { describe, expect, onTestFinished, test } from 'vitest'
import { cpuOver, memoryOf } from './cost'
import { interleave, median, percentile } from './scenario'
import { rowOf, tableOf } from './table'

const reading = { name: 'start', unit: 'ms', against: 'floor', target: 2, baseline: 500 }

test('a percentile is one of the samples, whatever their order', () => {
  const samples = Array.from({ length: 200 }, (_, index) => 200 - index)
  expect([median(samples), percentile(samples, 0.99), median([7])]).toEqual([100, 198, 7])
  expect(() => median([])).toThrow('no samples')
})

test('the sides take turns at going first', async () => {
  let turn = 0
  const next = async () => turn++
  expect(await interleave(3, { a: next, b: next })).toEqual({ a: [0, 3, 4], b: [1, 2, 5] })
})

test('a miss is called a miss, also one that rounds to its target', () => {
  const lines = tableOf([1000, 1001].map((muster) => ({ ...reading, muster }))).split('\n')
  expect(lines.slice(1).map((line) => line.split(/ +/).slice(-3))).toEqual([
    ['2', '2', 'met'],
    ['2', '2', 'MISSED'],
  ])
  expect(rowOf({ ...reading, muster: 750 })).toEqual({
    name: 'start',
    muster: 750,
    baseline: 500,
    ratio: 1.5,
    target: 2,
  })
})

// The benchmark itself refuses to run without /proc.
describe.runIf(process.platform === 'linux')('the cost of processes', () => {
  async function shell(script) {
    const child = spawn('bash', ['-c', script])
    onTestFinished(() => void child.kill('SIGKILL'))
    await once(child.stdout, 'data')
    return child
  }

  test('a child that came and went is noticed and charged, and waiting is free', async () => {
    const waiting = await shell('echo; read -r')
    await expect
      .poll(() => cpuOver(50, () => [waiting.pid]))
      .toMatchObject({ percent: 0, spawned: 0 })

    const spawning = await shell('echo; while :; do /bin/true; done')
    await expect
      .poll(async () => {
        const { percent, spawned } = await cpuOver(100, () => [spawning.pid])
        return percent > 0 && spawned
      })
      .toBe(1)
  })

  test('memory is what a process holds', async () => {
    const [small, large] = await Promise.all([
      shell('echo; read -r'),
      shell('printf -v text %20000000s; echo; read -r'),
    ])
    expect(memoryOf([small.pid]).megabytes).toBeLessThan(10)
    expect(memoryOf([small.pid, large.pid]).byKind.get('bash')).toBeGreaterThan(19)
  })
})
