import { z } from 'zod'
import { Hit, MAX_HITS, MAX_PAGE_ENTRIES, MAX_SEARCH_CHARS, Passage, PeerSession } from '../history'
import { Peer, PeerId } from '../peer'
import { OnePeer, owner } from './declare'

const OneSession = OnePeer.extend({ session: z.string().max(200) })

export const historyCommands = {
  /** Its current session and the earlier ones that hold anything, the latest used first. */
  'history.sessions': owner(OnePeer, z.array(PeerSession)),
  'history.read': owner(
    OneSession.extend({
      from: z.number().int().min(0),
      count: z.number().int().min(1).max(MAX_PAGE_ENTRIES),
    }),
    z.array(Passage),
  ),
  /** The newest entries that hold every term. */
  'history.search': owner(
    z.object({
      text: z
        .string()
        .max(MAX_SEARCH_CHARS, `a search takes at most ${MAX_SEARCH_CHARS} characters`)
        .regex(/\S/, 'give something to search for'),
      peer: PeerId.optional(),
      limit: z.number().int().min(1).max(MAX_HITS, `at most ${MAX_HITS}`),
    }),
    z.object({ hits: z.array(Hit), more: z.boolean() }),
  ),
  /** Ends the peer if it runs in another session, and returns when it is ready in this one. */
  'history.resume': owner(OneSession, Peer),
} as const

export const historyEvents = {
  /** The entries from position `from` on are new, or have changed. */
  'history.changed': OnePeer.extend({ session: PeerSession, from: z.number() }),
} as const
