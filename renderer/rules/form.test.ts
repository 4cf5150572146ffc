import { expect, test } from 'vitest'
import { BLANK_FORM, draftsOf, formForRequest, formForRule, type RuleForm } from './form'

const npmTest = { type: 'command', pattern: 'npm test' } as const
const tee = { type: 'command', pattern: 'tee' } as const
const proposal = { matches: [npmTest, tee], obstacle: null }

test('a request starts at its narrowest scope, with a rule for each part', () => {
  const scope = { type: 'session', peer: 'p1', session: 's1' }
  expect(draftsOf(formForRequest({ peer: 'p1', sessionId: 's1' }, proposal))).toEqual([
    { effect: 'allow', match: npmTest, scope },
    { effect: 'allow', match: tee, scope },
  ])
  expect(formForRequest({ peer: 'p1', sessionId: null }, proposal).reach).toBe('peer')
})

test.each<Partial<RuleForm>>([
  { reach: 'peer', peer: null },
  { reach: 'session', peer: 'p1', session: null },
  { reach: 'fleet', matches: [npmTest, { type: 'command', pattern: ' \t' }] },
  { reach: 'fleet', matches: [{ type: 'path', pattern: 'x'.repeat(5000) }] },
])('an unfinished form gives no rule, rather than a wider one (%#)', (changes) => {
  expect(draftsOf({ ...BLANK_FORM, matches: [npmTest], ...changes })).toBeNull()
})

test('an untouched form gives its rule back', () => {
  const scope = { type: 'session', peer: 'p1', session: 'over' } as const
  const draft = { effect: 'deny', match: npmTest, scope } as const
  expect(draftsOf(formForRule({ ...draft, id: 'r1', createdAt: 1 }))).toEqual([draft])
})
