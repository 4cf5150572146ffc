import { expect, test } from 'vitest'
import { wishOf } from './approval'

test('an edit of several files does not pass for an edit of one', () => {
  const wish = (...paths: string[]): string => wishOf({ kind: 'edit', tool: 'patch', paths })
  expect(wish('/srv/a')).toBe('wants to change a file')
  expect(wish('/srv/a', '/srv/b')).toBe('wants to change files')
})
