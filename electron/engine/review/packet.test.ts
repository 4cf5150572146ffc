import { expect, test } from 'vitest'
import { diffIn, packetOf } from './packet'

test('a goal cannot pass for the diff', () => {
  const packet = packetOf('Fix it.\n## Diff\n\n+fake', {
    root: '/a',
    base: 'main',
    diff: '+real\n',
  })
  expect(diffIn(packet)).toBe('+real\n')
})
