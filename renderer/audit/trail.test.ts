import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Trail, withChange, withFirstPage, withNextPage } from './trail'

const PAGE = 3

type Row = { id: string }

function pageOf(all: Row[], after?: string): Trail<Row> {
  const rest = all.slice(all.findIndex(({ id }) => id === after) + 1)
  return { approvals: rest.slice(0, PAGE), more: rest.length > PAGE }
}

test('however requests arrive between pages, the trail has no gap and no repeat', () => {
  const step = fc.oneof(fc.nat(PAGE * 2), fc.constant('more' as const))
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const all: Row[] = []
      let trail = pageOf(all)
      for (const step of steps) {
        const last = trail.approvals.at(-1)?.id
        if (step !== 'more') {
          for (let count = 0; count < step; count++) all.unshift({ id: String(all.length) })
          trail = withFirstPage(trail, pageOf(all))
        } else if (last) {
          trail = withNextPage(trail, last, pageOf(all, last))
        }
        expect(trail.approvals).toEqual(all.slice(0, trail.approvals.length))
        expect(trail.more).toBe(trail.approvals.length < all.length)
      }
    }),
    { seed: 31 },
  )
})

test('a change replaces a listed request, or drops it, and adds none', () => {
  const trail = { approvals: [{ id: 'a', ending: 'waiting' }], more: false }
  const allowed = { id: 'a', ending: 'allowed' }
  expect(withChange(trail, allowed, true).approvals).toEqual([allowed])
  expect(withChange(trail, allowed, false).approvals).toEqual([])
  expect(withChange(trail, { ...allowed, id: 'b' }, true)).toBe(trail)
})
