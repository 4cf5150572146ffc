import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Message } from '#shared/message'
import { exampleMessage } from './example-message'
import { openingOf, type Thread, withChange, withPage, withShortLines } from './thread'

const PAGE = 3

test('a thread is always the end of the conversation, whatever comes between its pages', () => {
  const step = fc.record({
    kind: fc.constantFrom('send', 'change', 'page'),
    pick: fc.nat(),
    // Several messages often share a millisecond.
    later: fc.nat(1),
  })
  fc.assert(
    fc.property(fc.nat(12), fc.array(step, { size: 'medium' }), (before, steps) => {
      const stored: Message[] = []
      let now = 0
      const send = (later: number): Message => {
        now += later
        const message = exampleMessage('a', 'b', { id: `${stored.length}`, sentAt: now })
        stored.push(message)
        return message
      }
      const pageBefore = (end: number): Thread => ({
        messages: stored.slice(Math.max(end - PAGE, 0), end).reverse(),
        more: end > PAGE,
      })
      for (let count = 0; count < before; count++) send(count % 2)
      let thread = withPage(null, pageBefore(stored.length))
      for (const { kind, pick, later } of steps) {
        const changed = stored[pick % stored.length]
        if (kind === 'send') thread = withChange(thread, send(later))
        if (kind === 'page')
          thread = withPage(thread, pageBefore(Number(thread.messages[0]?.id ?? 0)))
        if (kind === 'change' && changed) {
          const next = { ...changed, attempts: changed.attempts + 1 }
          stored[Number(next.id)] = next
          thread = withChange(thread, next)
        }
        expect(thread.messages).toEqual(stored.slice(stored.length - thread.messages.length))
        expect(thread.more).toBe(thread.messages.length < stored.length)
      }
    }),
    { seed: 5 },
  )
})

test('a long body is folded by length or by lines, and never inside a character', () => {
  expect(openingOf('short\n')).toBe('short\n')
  expect(openingOf('line\n'.repeat(100)).split('\n')).toHaveLength(24)
  expect(openingOf(`a${'😀'.repeat(50_000)}`)).toBe(`a${'😀'.repeat(749)}`)
})

test('only a huge line is broken up', () => {
  expect(withShortLines('one\r\n\ntwo\r\u2028')).toBe('one\n\ntwo\r\u2028')
  expect(withShortLines('😀'.repeat(1001))).toBe(`${'😀'.repeat(1000)}\n😀`)
})
