import { expect, test } from 'vitest'
import { excerpt, visibleText } from './visible-text'

test('characters that hide, move or reorder text are spelled out', () => {
  expect(visibleText('rm\u202e x\u200b\x1b[2K\r\u00a0\u{e0041}')).toBe(
    'rm<U+202E> x<U+200B><U+001B>[2K<U+000D><U+00A0><U+E0041>',
  )
  expect(visibleText('é 日本\t😀\n')).toBe('é 日本\t😀\n')
})

test('an excerpt is one line, and cuts no character in half', () => {
  expect(excerpt('  a\n\nb  ', 10)).toBe('a b')
  expect(excerpt('😀😀😀😀', 3)).toBe('😀😀…')
  expect(excerpt(`ls${' '.repeat(5000)}; rm x`, 20)).toBe('ls ; rm x')
})
