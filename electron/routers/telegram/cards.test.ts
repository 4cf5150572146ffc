import fc from 'fast-check'
import { expect, test } from 'vitest'
import { visibleText } from '#shared/visible-text'
import { asCaption, asMessage, buttonsOf, cardOf, decisionOf, fitsInMessage } from './cards'

const request = (fields) => ({
  id: 'a_0123456789ab',
  peerName: 'ada',
  kind: 'command',
  tool: 'Bash',
  content: 'ls',
  cwd: '/w',
  details: [],
  risks: [],
  paths: [],
  questions: [],
  options: [],
  outcome: null,
  ...fields,
})

test("a card holds all of its request within Telegram's limits, also once it is settled", () => {
  const text = fc
    .tuple(fc.string({ unit: 'binary', minLength: 1 }), fc.nat(600))
    .map(([part, times]) => `x${part.repeat(times)}`)
  const property = fc.property(text, text, text, (content, tool, reason) => {
    const by = { type: 'router', router: 'telegram', device: reason }
    const outcome = { type: 'decided', decision: { verdict: 'deny', reason }, by }
    const [open, settled] = [null, outcome].map((one) =>
      cardOf(request({ kind: 'tool', tool, content, outcome: one }), true),
    )
    expect(fitsInMessage(settled)).toBe(fitsInMessage(open))
    for (const card of [open, settled]) {
      expect(card.quoted.endsWith(visibleText(content))).toBe(true)
      expect(asCaption(card).length).toBeLessThanOrEqual(1024)
      if (!fitsInMessage(card)) continue
      const {
        text: whole,
        entities: [, { offset, length }],
      } = asMessage(card)
      expect(whole.length).toBeLessThanOrEqual(4096)
      expect(whole.slice(offset, offset + length)).toBe(card.quoted)
    }
  })
  fc.assert(property, { seed: 9 })
})

test('each button gives its own decision, and no other data gives any', () => {
  const question = { text: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }
  const decisions = (one) =>
    buttonsOf(one)
      .flat()
      .map(({ callback_data }) => decisionOf(one, callback_data))
  const deny = { verdict: 'deny' }
  const dialog = request({ kind: 'dialog', options: ['Yes', 'No'] })
  expect(decisions(request({}))).toEqual([{ verdict: 'allow' }, deny])
  expect(decisions(dialog)).toEqual([
    { verdict: 'choose', option: 'Yes' },
    { verdict: 'choose', option: 'No' },
    deny,
  ])
  expect(decisions(request({ kind: 'question', questions: [question] }))[1]).toEqual({
    verdict: 'allow',
    answers: ['B'],
  })
  expect(decisions(request({ kind: 'question', questions: [question, question] }))).toEqual([deny])
  for (const data of ['a_0123456789ab allow', 'a_0123456789ab 2', 'a_other 0'])
    expect(decisionOf(dialog, data)).toBeNull()
})

test('a question that takes several options says that a button picks only one', () => {
  const footOf = (multiple) =>
    cardOf(
      request({ kind: 'question', questions: [{ text: 'Which?', multiple, options: [] }] }),
      true,
    ).foot
  expect(footOf(true)).toMatch(/To pick several.*with a reason\.$/)
  expect(footOf(false)).not.toContain('several')
})
