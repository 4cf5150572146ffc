import fc from 'fast-check'
import { expect, test } from 'vitest'
import { editDocument, readDocument } from './documents'

const FILE = 'work/shop/tasks/a.yaml'

test('any text comes back as it was written, and the comments and unknown keys around it stay', () => {
  const tricky = fc.constantFrom(
    'null',
    'true',
    '1.10',
    '~',
    '# x',
    ': ',
    '- ',
    '\n',
    '*a',
    '"',
    '---',
    ' ',
    '\t',
  )
  const text = fc
    .array(fc.oneof(tricky, fc.string({ unit: 'grapheme' })), { minLength: 1 })
    .map((parts) => parts.join('') || 'x')
  fc.assert(
    fc.property(text, text, (brief, proof) => {
      const before = '# Top\nestimate: 007 # days\ndone_when: Only\n'
      const after = editDocument(FILE, before, [
        [['brief'], brief],
        [['done_when', 0, 'proof'], proof],
      ])
      expect(readDocument(FILE, after).value).toMatchObject({
        brief,
        doneWhen: [{ criterion: 'Only', proof }],
      })
      expect(after).toContain('# Top\nestimate: 007 # days\n')
    }),
    { seed: 8, numRuns: 300 },
  )
})

test('a criterion that stays keeps its proof and its comment', () => {
  const before = 'done_when:\n  - Old\n  # Why\n  - {criterion: Kept, proof: Seen}\n'
  const after = editDocument(FILE, before, [
    [['done_when'], [{ criterion: 'New' }, { criterion: 'Kept' }]],
  ])
  expect(after).toBe('done_when:\n  - New\n  # Why\n  - {criterion: Kept, proof: Seen}\n')
})

test.each([
  ['title: a\ntitle: b\n', 2, /unique/],
  ['title: a\ndepends_on:\n  - ok\n  - ../no\n', 4, /depends_on.1: give a task/],
  ['- a list\n', 1, /expected object/],
  ['', null, /empty/],
  [
    'a: &a [x, x, x, x]\nb: &b [*a, *a, *a, *a]\nc: &c [*b, *b, *b, *b]\nd: &d [*c, *c, *c, *c]\ne: [*d, *d]\n',
    null,
    /alias/,
  ],
])('%j is named with its line', (text, line, message) => {
  expect(readDocument(FILE, text).value).toEqual({
    file: FILE,
    line,
    message: expect.stringMatching(message),
  })
})

test('a key that a no-break space joins to its value is named, and not taken for an unknown one', () => {
  expect(readDocument(FILE, 'state: todo\ntitle:\u00a0Refunds: in part\n').value).toMatchObject({
    line: 2,
    message: 'a no-break space follows the colon',
  })
})

test.each([
  [
    'a key that is taken out',
    'a: b\n# Why\nreason: old # Ticket\n',
    [['reason'], undefined],
    { reason: '' },
  ],
  [
    'a criterion that is reworded',
    'done_when:\n  - First\n  # Why\n  - criterion: Old # Ticket\n    proof: Seen\n',
    [['done_when'], [{ criterion: 'First' }, { criterion: 'New: 1' }]],
    { doneWhen: [{ criterion: 'First' }, { criterion: 'New: 1', proof: '' }] },
  ],
  [
    'a lone criterion that gets a second',
    '# Why\ndone_when: {criterion: One, proof: Seen} # Ticket\n',
    [['done_when'], [{ criterion: 'One' }, { criterion: 'Two' }]],
    { doneWhen: [{ criterion: 'One', proof: 'Seen' }, { criterion: 'Two' }] },
  ],
  [
    'criteria behind an alias',
    '# Why\nusual: &c [One] # Ticket\ndone_when: *c\n',
    [['done_when', 0, 'proof'], 'Seen'],
    { doneWhen: [{ criterion: 'One', proof: 'Seen' }] },
  ],
])('comments outlast %s', (_, before, patch, task) => {
  const after = editDocument(FILE, before, [patch])
  expect(after).toMatch(/# Why.*# Ticket/s)
  expect(readDocument(FILE, after).value).toMatchObject(task)
})

test('an edit that would break an alias names the file', () => {
  expect(() =>
    editDocument(FILE, 'assignee: &a owner\ncoordinator: *a\n', [[['assignee'], undefined]]),
  ).toThrow(`${FILE} must be changed by hand`)
})

test('a seat that is both assignee and coordinator leaves coordinating to the owner', () => {
  const text = 'assignee: lead@shop\ncoordinator: lead@shop\n'
  expect(readDocument(FILE, text).value.coordinator).toBe('owner')
})
