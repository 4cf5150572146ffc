import { expect, test } from 'vitest'
import { search } from './search'

const find = (query: string, ...entries: string[]): string[] => search(entries, query, String)

test('an empty query keeps everything in order', () => {
  expect(find(' ', 'b', 'a')).toEqual(['b', 'a'])
})

test('a whole name beats a longer one that starts with it', () => {
  expect(find('stop api', 'Stop api-2', 'Stop web', 'Stop api')).toEqual(['Stop api', 'Stop api-2'])
})

test('words match in any order, and the start of a word beats its middle', () => {
  expect(find('api star', 'Restart api', 'Start api')).toEqual(['Start api', 'Restart api'])
})

test('scattered letters do not match', () => {
  expect(find('stop api', 'Stop a-pipeline')).toEqual([])
})
