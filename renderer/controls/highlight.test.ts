import { expect, test } from 'vitest'
import { highlight } from './highlight'

test('a comment keeps its scope across lines', () => {
  expect(highlight('/* a\n\nb */ let', 'ts')).toEqual([
    [{ text: '/* a', scope: 'comment' }],
    [],
    [
      { text: 'b */', scope: 'comment' },
      { text: ' ', scope: null },
      { text: 'let', scope: 'keyword' },
    ],
  ])
})

test('an unknown language has no tokens', () => {
  for (const language of ['lock', 'constructor', '']) expect(highlight('a', language)).toBeNull()
})
