import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { withChange } from './change'
import { composePrompt, essenceOf } from './compose'
import { layerOf, nameProblem } from './files'

const DIRS = { global: '/home/u/.iapeer', folder: '/home/u/ada/.iapeer', peer: '/var/muster/own' }
const file = (scope, name, text, fields = {}) => {
  const path = `${DIRS[scope]}/${name}`
  return { path, scope, name, target: path, revision: 'r', text, problem: null, ...fields }
}
const identity = {
  personality: 'ada',
  description: 'Reads "odd" diffs',
  'peer-cwd': '/home/u/ada',
  platform: 'linux',
  os_version: '12',
  user: 'u',
  hostname: 'box',
  today: '2026-03-01',
}
const known = [
  { name: 'bo', description: '', runtime: 'command', intelligence: 'absent' },
  { name: 'ada', description: 'Reads\r\ndiffs', runtime: 'x', intelligence: 'artificial' },
]
const roots = Object.entries(DIRS).map(([scope, dir]) => ({ scope, dir }))
const sources = (files, fields = {}) => ({
  identity,
  known,
  userHome: '/home/u',
  roots,
  files,
  off: [],
  ...fields,
})
const SEEDED = { seed: 4, numRuns: 200 }

test('the layers come in order, and a narrower scope follows its twin', () => {
  const { text } = composePrompt(
    sources([
      file('folder', 'fragments/A.md', 'Index.\n'),
      file('global', 'a.md', 'Small a.'),
      file('peer', 'Z.MD', 'Own Z.'),
      file('folder', 'Z.MD', 'Folder Z.\n\n\n'),
      file('global', 'blank.md', '\n\n'),
      file('peer', 'IAPEER.md', '\nOwn. '),
      file('global', 'IAPEER.md', 'Team.\n'),
    ]),
  )
  expect(text).toBe(`---
personality: "ada"
description: "Reads \\"odd\\" diffs"
peer-cwd: "/home/u/ada"
platform: "linux"
os_version: "12"
user: "u"
hostname: "box"
today: "2026-03-01"
---

<!-- ~/.iapeer/IAPEER.md -->
Team.

<!-- /var/muster/own/IAPEER.md -->

Own.\x20

## Known peers
- ada — Reads diffs
  runtime: x
  runtimes: x
  intelligence: artificial
- bo
  runtime: command
  runtimes: command
  intelligence: absent

<!-- ~/ada/.iapeer/Z.MD -->
Folder Z.

<!-- /var/muster/own/Z.MD -->
Own Z.

<!-- ~/.iapeer/a.md -->
Small a.

<!-- ~/ada/.iapeer/fragments/A.md -->
Index.
`)
})

test('the identity block is what jq writes', () => {
  const everyAscii = String.fromCharCode(...Array(160).keys())
  const values = [
    everyAscii,
    '\u2028\u2029\ufeff😀',
    ...fc.sample(fc.string({ unit: 'binary' }), SEEDED),
  ]
  const identities = values.map((description) => ({ ...identity, description }))
  const program = '.[] | "---", (to_entries[] | "\\(.key): \\(.value | @json)"), "---"'
  const byJq = execFileSync('jq', ['-r', program], { input: JSON.stringify(identities) })
  const ours = identities.map(
    (identity) => composePrompt(sources([], { identity, known: [] })).text,
  )
  expect(ours.join('')).toBe(byJq.toString())
})

const anyFiles = fc.uniqueArray(
  fc
    .tuple(
      fc.constantFrom(...Object.keys(DIRS)),
      fc.constantFrom('IAPEER.md', 'a.md', 'B.md', 'fragments/a.md'),
      fc.string({ unit: fc.constantFrom('\n', 'x', '😀', ' ', 'today: 1') }),
    )
    .map((parts) => file(...parts)),
  { selector: ({ path }) => path },
)

test('the spans are the whole text, each holds its file, and the order of reading is of no account', () => {
  const holds = (files) => {
    const { text, spans } = composePrompt(sources(files))
    const sections = spans.map(({ start, end }) => text.slice(start, end))
    expect(`${sections.join('\n\n')}\n`).toBe(text)
    for (const each of files.filter(({ text }) => /[^\n]/.test(text))) {
      const section = sections[spans.findIndex((span) => span.file === each)]
      expect(section.split(' -->\n')[1]).toBe(each.text.replace(/\n+$/, ''))
    }
    expect(composePrompt(sources([...files].reverse())).text).toBe(text)
  }
  fc.assert(fc.property(anyFiles, holds), SEEDED)
})

test('only the date and the known peers are no drift', () => {
  const essence = (text, fields) =>
    essenceOf(composePrompt(sources([file('global', 'a.md', text)], fields)))
  const before = essence('today: 1')
  expect(essence('today: 1', { known: [], identity: { ...identity, today: '2027-01-01' } })).toBe(
    before,
  )
  expect(essence('today: 2')).not.toBe(before)
  expect(essence('today: 1', { identity: { ...identity, description: 'x' } })).not.toBe(before)
  expect(essence('today: 1', { off: ['global/a.md'] })).not.toBe(before)
})

test('a file with a problem is named, unless it is switched off', () => {
  const bad = [file('global', 'a.md', '', { problem: { type: 'unreadable', message: 'No.' } })]
  expect(composePrompt(sources(bad)).problems).toEqual(['No.'])
  expect(composePrompt(sources(bad, { off: ['global/a.md'] })).problems).toEqual([])
})

test('a write reaches the links to its file, and a switch follows a move', () => {
  const real = file('global', 'a.md', 'old')
  const before = sources([real, file('peer', 'b.md', 'old', { target: real.path })], {
    off: ['global/a.md'],
  })
  const change = { path: real.path, base: 'r' }
  const written = withChange(before, { ...change, type: 'write', text: 'new' })
  expect(written.files.map(({ text }) => text)).toEqual(['new', 'new'])
  const moved = withChange(before, { ...change, type: 'move', to: `${DIRS.folder}/c.md` })
  expect(moved).toMatchObject({ off: ['folder/c.md'], files: [{ name: 'c.md', text: 'old' }] })
})

test.each([
  ['IAPEER.md', 'doctrine', true],
  ['Ünï cödé.MD', 'domains', true],
  ['fragments/IAPEER.md', 'fragments', true],
  ['iapeer.md', null, false],
  ['notes.txt', null, false],
  ['../a.md', null, false],
  ['fragments/../a.md', null, false],
  ['._a.md', null, false],
  ['a --> b.md', 'domains', false],
])('%s is in the layer %s', (name, layer, canBeMade) => {
  expect([layerOf(name), nameProblem(name, 'peer') === null]).toEqual([layer, canBeMade])
})
