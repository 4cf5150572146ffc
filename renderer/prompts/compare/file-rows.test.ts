import { expect, test } from 'vitest'
import type { PromptFile, Scope } from '#shared/prompt/files'
import { fileRows } from './file-rows'

function file(scope: Scope, name: string, text = 'Text.'): PromptFile {
  const path = `/${scope}/${name}`
  return { path, scope, name, target: path, revision: text, text, problem: null }
}

test('files pair up by scope and name, in the order of a prompt', () => {
  const shared = [file('global', 'fragments/a.md'), file('global', 'A.md')]
  const broken: PromptFile = {
    ...file('folder', 'A.md', ''),
    problem: { type: 'unreadable', message: 'Binary.' },
  }
  const rows = fileRows(
    { files: [...shared, file('peer', 'IAPEER.md', 'One.'), file('peer', 'z.md')], off: [] },
    { files: [...shared, file('peer', 'IAPEER.md', 'Two.'), broken], off: ['global/A.md'] },
  )
  const lines = rows.map(({ scope, name, holdings, verdict }) =>
    [scope, name, ...holdings.map(({ state }) => state), verdict].join(' '),
  )
  expect(lines).toEqual([
    'peer IAPEER.md on on differs',
    'global A.md on off first',
    'folder A.md absent problem neither',
    'peer z.md on absent first',
    'global fragments/a.md on on same',
  ])
})
