import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { searchTerms } from '#shared/history'

import { NOON, rig, said, subject } from './test-index'

describe('search', () => {
  test.each([
    ['CENTS', [0]],
    ['cart/total.ts', [0]],
    ['round total', [0]],
    ['"round total"', []],
    ['"in src"', [0]],
    ['购物', [1]],
    ['购物车的', [1]],
    ['école', [2]],
    ['ΟΔΟΣ', [2]],
    ['NOT', [3]],
    ['"x', [3]],
    ["100%_*'); --", [3]],
    ['t*l', []],
    ['\0', []],
    ['s', [3, 0]],
  ])('%j finds %j', async (text, positions) => {
    const { index, find } = rig({
      s1: [
        said('a', 'roundCents() in src/cart/total.ts'),
        said('b', '修复购物车的总价'),
        said('c', 'ÉCOLE οδοστρωμα'),
        said('d', `say "x NOT 100%_*'); --`),
      ],
    })
    await index.follow(subject('s1'))
    expect(find(text)).toEqual(positions)
    expect(find(text, ['p_b'])).toEqual([])
  })

  test('finds exactly what a scan would', async () => {
    const words = (maxLength) =>
      fc.string({ unit: fc.constantFrom(...'abA "*-:(\n车😀'), minLength: 1, maxLength })
    const agrees = async (texts, query) => {
      const { index, find } = rig({ s1: texts.map((text, key) => said(String(key), text)) })
      await index.follow(subject('s1'))
      // Half the queries are cut from a text, so that long ones match too.
      for (const text of [query, [...texts[0]].slice(1, 7).join('')]) {
        const terms = searchTerms(text.toLowerCase())
        const holds = (entry) => terms.every((term) => entry.toLowerCase().includes(term))
        const expected = texts.flatMap((entry, at) => (terms.length > 0 && holds(entry) ? at : []))
        expect(find(text)).toEqual(expected.reverse())
      }
    }
    await fc.assert(fc.asyncProperty(fc.array(words(20), { minLength: 1 }), words(5), agrees), {
      seed: 5,
    })
  })

  test('gives the newest first, with the words around the match', async () => {
    const long = `${'before '.repeat(50)}needle ${'after '.repeat(50)}`
    const { index } = rig({ s1: [said('a', long, 'reply', NOON + 1), said('b', 'needle')] })
    await index.follow(subject('s1'))
    expect(index.search({ text: 'needle', peers: ['p_a'], limit: 1 })).toMatchObject({
      hits: [{ session: 's1', excerpt: expect.stringMatching(/^…(before ){3,5}needle after.*…$/) }],
      more: true,
    })
  })
})
