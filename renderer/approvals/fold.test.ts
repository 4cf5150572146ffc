import { expect, test } from 'vitest'
import { fold } from './fold'

test('a short text is not folded', () => {
  expect(fold('line\n'.repeat(30))).toBeNull()
})

test('a fold accounts for every line that it hides', () => {
  const folded = fold('line\n'.repeat(100))
  expect(folded?.shown.split('\n')).toHaveLength(24)
  expect(folded?.hiddenLines).toBe(76)
})

test('one very long line is folded between characters', () => {
  const text = `a${'😀'.repeat(5000)}`
  expect(fold(text)).toEqual({
    shown: `a${'😀'.repeat(999)}`,
    hiddenLines: 0,
    hiddenCharacters: text.length - 1999,
  })
})
