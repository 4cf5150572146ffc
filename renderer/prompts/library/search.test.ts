import { expect, test } from 'vitest'
import { matchText } from './search'

const TEXT = '# Checks\n\nİİ Écrire in C++.\nRun the whole suite of tests before you report.\n'

test.each([
  ['', ''],
  ['  REVIEW ', ''],
  ['checks', '# Checks'],
  ['reviewer éCRIRE', 'İİ Écrire in C++.'],
  ['c++', 'İİ Écrire in C++.'],
  ['report whole', '…before you report.'],
  ['reviewer deploy', undefined],
  ['.*', undefined],
  ['(\\', undefined],
])('%j finds %j', (query, excerpt) => {
  expect(matchText(query, 'reviewer.md', TEXT)?.excerpt).toBe(excerpt)
})
