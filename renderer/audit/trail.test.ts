import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mayMatch, type Trail, withAtMost, withChange, withFirstPage, withNextPage } from './trail'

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

test('a trail that is cut short goes on where it was cut', () => {
  const all = ['a', 'b', 'c'].map((id) => ({ id }))
  const cut = withAtMost(pageOf(all), 2)
  expect(cut).toEqual({ approvals: all.slice(0, 2), more: true })
  expect(withNextPage(cut, 'b', pageOf(all, 'b'))).toEqual(pageOf(all))
})

test('a request may match by any of the words that the engine searches', () => {
  const decision = { verdict: 'deny', reason: 'Too Risky' }
  const approval = {
    id: 'a_1',
    peer: 'p_1',
    peerName: 'api',
    kind: 'command',
    tool: 'Bash',
    summary: 'make',
    content: 'make Ärger',
    details: ['timeout: 5'],
    risks: ['sudo'],
    note: 'why',
    cwd: '/shop',
    subagent: 'scout',
    outcome: { type: 'decided', decision, by: { type: 'timeout' } },
  }
  const text = 'a_1 API command bash ärger timeout: sudo why /shop scout denied risky'
  expect(mayMatch(approval, { text, peer: 'p_1' })).toBe(true)
  expect(mayMatch(approval, { text: 'make install' })).toBe(false)
  expect(mayMatch(approval, { peer: 'p_2' })).toBe(false)
})
