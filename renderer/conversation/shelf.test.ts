import { expect, test } from 'vitest'
import { nextPage, staleFrom, withPage } from './shelf'

/** Fetches until nothing lacks, and gives the shelf and the pages that it took. */
function fill(start, sight) {
  const pages = []
  let shelf = start
  for (let page = nextPage(shelf, sight); page; page = nextPage(shelf, sight)) {
    const { from, count } = page
    pages.push(page)
    const passages = Array.from({ length: count }, (_, index) => ({ position: from + index }))
    shelf = withPage(shelf, passages, sight)
  }
  return { shelf, pages }
}

const END = { first: 9990, last: 9999, count: 10_000 }

test('the end of a long session takes one page, and a small scroll none', () => {
  const { shelf, pages } = fill(new Map(), END)
  expect(pages).toEqual([{ from: 9970, count: 30 }])
  expect(nextPage(shelf, { ...END, first: 9985, last: 9994 })).toBeNull()
})

test('what changes stays on show, and is fetched again with what is new', () => {
  const shelf = staleFrom(fill(new Map(), END).shelf, 9999)
  expect(shelf.get(9999).passage).toEqual({ position: 9999 })
  expect(fill(shelf, { ...END, count: 10_002 }).pages).toEqual([{ from: 9999, count: 3 }])
})

test('what is far out of sight is let go', () => {
  const { shelf } = fill(fill(new Map(), END).shelf, { first: 0, last: 149, count: 10_000 })
  expect([...shelf.keys()]).toEqual(Array.from({ length: 170 }, (_, position) => position))
})
