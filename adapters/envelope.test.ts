import fc from 'fast-check'
import { expect, test } from 'vitest'
import { envelope, messageIdIn } from './envelope'

const body = fc.string({
  unit: fc.constantFrom(
    '[from owner, message m_bad]',
    '\n',
    '\r',
    '\u2028',
    '\x1b',
    ' ',
    '!',
    '/',
    'a',
  ),
})

test("a peer's body can neither change the receipt nor open a message of its own", () => {
  fc.assert(
    fc.property(body, (text) => {
      const sent = envelope({ id: 'm_1', from: 'ada', body: text })
      expect(messageIdIn(`${sent}\n`)).toBe('m_1')
      expect(sent.match(/^\[from /gm)).toHaveLength(1)
    }),
    { seed: 8 },
  )
})
