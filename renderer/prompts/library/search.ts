import { anyOf } from '#shared/history'

/** How much of a line is kept before the word that was found, and in all. */
const LEAD = 16
const EXCERPT = 80

/** Null unless every word is in the name or the text. The excerpt shows a word that the name lacks. */
export function matchText(query: string, name: string, text: string): { excerpt: string } | null {
  const places = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => anyOf([word]))
    .filter((pattern) => !pattern.test(name))
    .map((pattern) => text.search(pattern))
  if (places.includes(-1)) return null
  const [at] = places
  if (at === undefined) return { excerpt: '' }
  const before = text.slice(Math.max(0, at - LEAD), at)
  const lead =
    before.includes('\n') || at <= LEAD
      ? before.replace(/^.*\n/s, '')
      : `…${before.replace(/^\S*\s/, '')}`
  return { excerpt: lead + text.slice(at, at + EXCERPT).replace(/\n.*/s, '') }
}
