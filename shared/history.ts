import { z } from 'zod'
import { OWNER } from './peer'

/** One step of a conversation, as readable text. */
export const Entry = z.object({
  /** Unique within its session. An entry that is read again replaces the one with its key. */
  key: z.string(),
  at: z.number(),
  /** A `note` is what befell the conversation: an interrupt, a compaction, an API error. */
  kind: z.enum(['prompt', 'reply', 'call', 'result', 'note']),
  /** Of a call or its result. */
  tool: z.string().nullable(),
  /** A prompt as the model got it, a reply's Markdown, a call's command or input, or its output. */
  text: z.string(),
})
export type Entry = z.infer<typeof Entry>

/** An entry keeps this many characters. The rest stays in the runtime's own transcript. */
export const MAX_ENTRY_CHARS = 50_000
export const MAX_PAGE_ENTRIES = 100
export const MAX_SEARCH_CHARS = 200
export const MAX_HITS = 1000

/** An entry as it is kept and shown: each message of a prompt is its own, with no envelope. */
export const Passage = Entry.omit({ key: true }).extend({
  /** From 0, with no gaps. */
  position: z.number(),
  kind: z.enum([...Entry.shape.kind.options, 'mail']),
  /** The name of a message's sender. */
  from: z.string().nullable(),
  /** How many characters were cut from its end. */
  omitted: z.number(),
})
export type Passage = z.infer<typeof Passage>

export const PeerSession = z.object({
  /** The runtime's own id. */
  id: z.string(),
  runtime: z.string(),
  /** The start of its first prompt. */
  title: z.string().nullable(),
  entries: z.number(),
  startedAt: z.number(),
  updatedAt: z.number(),
  /** Why its transcript could not be read the last time. What was read before is kept. */
  problem: z.string().nullable(),
})
export type PeerSession = z.infer<typeof PeerSession>

export const Hit = Passage.omit({ text: true, omitted: true }).extend({
  peer: z.string(),
  session: z.string(),
  /** One line from around the first match. */
  excerpt: z.string(),
})
export type Hit = z.infer<typeof Hit>

/** Who or what a passage of this peer's conversation comes from. */
export function speakerOf(
  { kind, from, tool }: Pick<Passage, 'kind' | 'from' | 'tool'>,
  peer: string,
): string {
  switch (kind) {
    case 'prompt':
      return 'You'
    case 'mail':
      return from === OWNER ? 'You, by mail' : `Mail from ${from}`
    case 'reply':
      return peer
    case 'call':
      return tool ?? 'Tool'
    case 'result':
      return tool ? `${tool} result` : 'Result'
    case 'note':
      return 'Note'
  }
}

/** The words of a search, and what it has between double quotes. No other mark means anything. */
export function searchTerms(text: string): string[] {
  return [...text.matchAll(/"([^"]+)"(?!\S)|\S+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((term) => term.trim() !== '')
}

/** Matches any of the terms in any case, as its one group. */
export function anyOf(terms: string[]): RegExp {
  const escaped = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return new RegExp(`(${escaped.join('|') || '(?!)'})`, 'iu')
}
