import { z } from 'zod'
import { PeerId } from './peer'

export const EntryKind = z.enum(['launch', 'exit', 'approval', 'mail', 'notice', 'job'])
export type EntryKind = z.infer<typeof EntryKind>

/** One event on the timeline. */
export const Entry = z.object({
  id: z.number(),
  at: z.number(),
  kind: EntryKind,
  /** What happened, in a word for programs: `started`, `crashed`, `denied`, `delivered`. */
  event: z.string(),
  /** The peer in whose terminal it happened, and the name that it had then. */
  peer: PeerId.nullable(),
  peerName: z.string().nullable(),
  /** The peer at the other end of a message. */
  otherPeer: PeerId.nullable(),
  /** The id of the launch, the request or the message. */
  subject: z.string().nullable(),
  summary: z.string(),
  /** The start of the command, the message or the reason, on one line. */
  detail: z.string(),
})
export type Entry = z.infer<typeof Entry>

export const ACTIVITY_PAGE = 200

export const ActivityFilter = z.object({
  /** Each word must occur, in any case, in the peer's name, the summary or the detail. */
  text: z.string().max(500).optional(),
  /** Mail counts for both of its ends. */
  peer: PeerId.optional(),
  kind: EntryKind.optional(),
})
export type ActivityFilter = z.infer<typeof ActivityFilter>

export const ActivityQuery = ActivityFilter.extend({
  since: z.number().optional(),
  until: z.number().optional(),
  /** The last entry of the page before. */
  after: Entry.pick({ at: true, id: true }).optional(),
})
export type ActivityQuery = z.infer<typeof ActivityQuery>

export const ActivityPage = z.object({ entries: z.array(Entry), more: z.boolean() })
export type ActivityPage = z.infer<typeof ActivityPage>

export function wordsOf(text = ''): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean)
}

/** Whether a search with this filter would find the entry. */
export function passes(entry: Entry, { text, peer, kind }: ActivityFilter): boolean {
  const searched = [entry.peerName, entry.summary, entry.detail].join(' ').toLowerCase()
  return (
    (!kind || kind === entry.kind) &&
    (!peer || peer === entry.peer || peer === entry.otherPeer) &&
    wordsOf(text).every((word) => searched.includes(word))
  )
}
