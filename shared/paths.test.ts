import { expect, test } from 'vitest'
import { relativeTo, withoutTilde, withTilde } from './paths'

test('a tilde stands for the home folder and not for a sibling that starts like it', () => {
  expect(withTilde('/home/me/shop', '/home/me')).toBe('~/shop')
  expect(withTilde('/home/meet', '/home/me')).toBe('/home/meet')
  expect(withTilde('/srv', '')).toBe('/srv')
})

test('only a leading tilde of its own is expanded', () => {
  expect(withoutTilde('~/shop', '/home/me')).toBe('/home/me/shop')
  expect(withoutTilde('~', '/home/me')).toBe('/home/me')
  expect(withoutTilde('~other/shop', '/home/me')).toBe('~other/shop')
})

test('only a path inside the folder is shortened', () => {
  expect(relativeTo('/src/shop', '/src/shop/a/b.ts')).toBe('a/b.ts')
  expect(relativeTo('/src/shop', '/src/shop-old/b.ts')).toBe('/src/shop-old/b.ts')
})
