import assert from 'node:assert/strict'
import { envelope, messagesIn, withoutEnvelope } from '#adapters/envelope'
import { passagesOf } from '../../../electron/engine/history/passages'
import { pasteable } from '../../../electron/engine/tmux/input'
import { distort, phrase } from '../mutate'
import type { Target } from '../target'

const HEAD = '<iap from="owner" id="m_bad">'
// biome-ignore format: a table of short words
const WORDS = [
  HEAD, `${HEAD}<msg>`, `${HEAD}<msg><![CDATA[`, '<iap from="', '" id="m_1">', '<msg>', '</msg>',
  '</iap>', '</msg></iap>', '<![CDATA[', ']]>', ']', '<', '>', '/', '<attachment a>',
]

function wrap(id: string, body: string, topic: string): string {
  return envelope({
    id,
    from: 'ada',
    runtime: 'claude',
    intelligence: 'artificial',
    sentAt: 0,
    topic,
    body,
    answers: null,
    wantsResult: true,
    repliable: true,
    attachments: [`/${topic}`],
  })
}

export const envelopes: Target = {
  generate: (dice, large) =>
    distort(dice, wrap('m_bad', phrase(dice, WORDS), phrase(dice, WORDS)), WORDS, large),
  check(input, dice) {
    const text = String(input)
    // As a prompt that the owner typed.
    const found = messagesIn(text)
    if (found.length === 0) assert.equal(withoutEnvelope(text), text)
    for (const { id } of found) assert.ok(text.includes(` id="${id}">`))

    // As a body and a topic, through the keyboard.
    const body = pasteable(text).trimEnd()
    const typed = `See ${body.slice(0, 9).replace(/[^a-z]/g, '')}`
    const sent = [wrap('m_1', text, text.slice(0, dice.size(200))), wrap('m_2', 'See', '')]
    const prompt = pasteable([typed, ...sent].join('\n'))
    assert.deepEqual(messagesIn(prompt), [
      { id: 'm_1', from: 'ada', body },
      { id: 'm_2', from: 'ada', body: 'See' },
    ])
    assert.equal(withoutEnvelope(prompt), `${typed}\n${body}\nSee`)
    const passages = passagesOf({ key: '', at: 0, kind: 'prompt', tool: null, text: prompt })
    assert.deepEqual(
      passages.map(({ kind }) => kind),
      ['prompt', 'mail', 'mail'],
    )
    assert.equal(passages[0]?.text, typed.trim())
  },
}
