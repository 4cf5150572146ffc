import { expect, test } from 'vitest'
import { diffLines, fold } from './content'

test('a changed line that looks like a header is still a change', () => {
  const diff = '--- a.sql\n+++ a.sql\n@@ -1,2 +1,2 @@\n keep\n--- old\n+++ new\n'
  expect(diffLines(diff).map((line) => line.kind)).toEqual([
    'header',
    'header',
    'hunk',
    'context',
    'removed',
    'added',
  ])
})

test('text with no hunk has no header', () => {
  expect(diffLines('+a\nb').map((line) => line.kind)).toEqual(['added', 'context'])
})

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
