import { expect, test } from 'vitest'
import { parseLayout } from './saved-layout'

const defaults = parseLayout(null)

test.each(['', '{', 'null', '[]', '7'])('%j gives the default layout', (saved) => {
  expect(parseLayout(saved)).toEqual(defaults)
})

test('a bad field falls back alone', () => {
  const saved = JSON.stringify({ mode: 'list', sidebarWidth: 90_000, folded: [1], stray: true })
  expect(parseLayout(saved)).toEqual({ ...defaults, mode: 'list' })
})
