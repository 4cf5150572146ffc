import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Draft } from '#shared/prompt/change'
import { composePrompt } from '#shared/prompt/compose'
import type { PromptSources } from '#shared/prompt/sources'
import { entriesOf, isOvertaken, originOf, withDrafts } from './entries'

const STYLE = '/g/STYLE.md'

const sources: PromptSources = {
  identity: null,
  known: [],
  userHome: '/home',
  roots: [
    { scope: 'global', dir: '/g' },
    { scope: 'peer', dir: '/p' },
  ],
  files: [
    {
      path: STYLE,
      target: STYLE,
      scope: 'global',
      name: 'STYLE.md',
      revision: 'r2',
      text: 'Disk.',
      problem: null,
    },
  ],
  off: [],
}

const byPath = (...drafts: Draft[]): Map<string, Draft> =>
  new Map(drafts.map((draft) => [draft.path, draft]))

test('drafts join the stack in order, but not those of another peer', () => {
  const drafts = byPath(
    { path: '/p/STYLE.md', text: 'Deleted under me.', base: 'r9' },
    { path: '/other/A.md', text: 'Elsewhere.', base: null },
    { path: STYLE, text: 'Stale.', base: 'r1' },
    { path: '/p/A.md', text: 'New.', base: null },
  )
  expect(entriesOf(sources, drafts).map((entry) => [entry.path, isOvertaken(entry)])).toEqual([
    ['/p/A.md', false],
    [STYLE, true],
    ['/p/STYLE.md', true],
  ])
})

test('each character of a file in the preview leads to its place in that file', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', ' -->\n', '<!-- ') })
  fc.assert(
    fc.property(text, text, (first, second) => {
      const drafts = byPath(
        { path: STYLE, text: `${first}1`, base: 'r2' },
        { path: '/p/STYLE.md', text: `${second}2`, base: null },
      )
      const composition = composePrompt(withDrafts(sources, drafts))
      const origins = ['1', '2'].map((mark) =>
        originOf(composition, composition.text.indexOf(mark)),
      )
      expect(origins).toEqual([
        { source: STYLE, offset: first.length },
        { source: '/p/STYLE.md', offset: second.length },
      ])
      expect(originOf(composition, 0)).toEqual({ source: STYLE, offset: 0 })
    }),
    { seed: 1 },
  )
})
