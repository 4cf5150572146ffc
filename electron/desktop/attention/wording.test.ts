import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import type { Matter } from './matters'
import { escapeMarkup, notificationText } from './wording'

function matter(text: string, kind: Matter['kind'] = 'request'): Matter {
  const peer = { id: 'api', name: 'api', muted: false }
  return { key: text, kind, peer, approval: null, wish: kind === 'finished' ? kind : 'asks', text }
}

describe('notificationText', () => {
  it('counts a crowd and lists its start', () => {
    const crowd = ['a', '', 'c', 'd'].map((text) => matter(text))
    expect(notificationText([...crowd, matter('e', 'finished')])).toEqual({
      title: '4 waiting, 1 finished',
      body: 'api: a\napi asks\napi: c\nand 2 more',
    })
  })

  it("keeps an agent's words on their own line, visible, and out of the title", () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(...'\n\r\0\u202e<>&'), fc.string({ unit: 'binary' })),
      size: 'medium',
    })
    fc.assert(
      fc.property(fc.array(text, { minLength: 1, maxLength: 4 }), (texts) => {
        const { title, body } = notificationText(texts.map((one) => matter(one)))
        expect(title).toMatch(/^(api asks|\d waiting)$/)
        expect(body.split('\n')).toHaveLength(texts.length)
        expect(escapeMarkup(body)).not.toMatch(/[\r\0\u202e<>]|&(?!amp;|lt;|gt;)/)
      }),
      { seed: 32 },
    )
  })
})
