import { anyOf } from '#shared/history'

const HIGHLIGHT = 'search-terms'
/** A term of one letter is everywhere in a long entry. */
const MOST_MARKS = 500

/** Marks the terms in whatever is drawn, Markdown too, and gives where the first of them is. */
export function markTerms(element: Element, terms: string[]): DOMRect | undefined {
  const pattern = new RegExp(anyOf(terms), 'giu')
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  const ranges: Range[] = []
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { index, 0: match } of (node.textContent ?? '').matchAll(pattern)) {
      if (ranges.length === MOST_MARKS) break
      const range = new Range()
      range.setStart(node, index)
      range.setEnd(node, index + match.length)
      ranges.push(range)
    }
  }
  CSS.highlights.set(HIGHLIGHT, new Highlight(...ranges))
  return ranges[0]?.getBoundingClientRect()
}

export function unmarkTerms(): void {
  CSS.highlights.delete(HIGHLIGHT)
}
