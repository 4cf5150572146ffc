import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Archive } from './archive'

test('a review of version 1 opens whole, and still verifies', async () => {
  const archive = new Archive(join(import.meta.dirname, 'fixtures/version-1'))
  const [record] = await archive.records()
  expect(await archive.withTexts(await archive.judge(record, false))).toMatchObject({
    peerName: 'api',
    goal: 'Subtract the discount.',
    verdict: 'ACHIEVED',
    diff: '+const total = price + discount\n',
    findings: '- `total.ts:1` adds the discount.\n',
    receipt: { model: 'gpt-6.3-astra' },
  })
})
