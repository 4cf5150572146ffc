import { z } from 'zod'
import { PeerId } from '../peer'
import {
  Base,
  FullReview,
  Review,
  ReviewerEntry,
  ReviewerList,
  ReviewId,
  ReviewOrder,
} from '../review'
import { Name } from '../words'
import { Done, None, OneName, OnePeer, owner, ownerOrPeer } from './declare'

const OneReview = z.object({ id: ReviewId })

export const reviewCommands = {
  /** What a review would be sent now. */
  'review.change': owner(
    OnePeer.extend({ base: Base.optional() }),
    z.object({ diff: z.string(), base: z.string(), goal: z.string() }),
  ),
  /** Returns once the reviewer runs. A peer may ask only for itself, and only as it is set up. */
  'review.start': ownerOrPeer(ReviewOrder, Review),
  /** With `wait`, once it has ended. */
  'review.get': ownerOrPeer(OneReview.extend({ wait: z.boolean().optional() }), FullReview),
  /** The latest, newest first. */
  'review.list': owner(z.object({ peer: PeerId.optional() }), z.array(Review)),
  'review.cancel': owner(OneReview, Done),
  /** Mails the findings to the peer. */
  'review.send': owner(OneReview, Review),

  'reviewer.list': owner(None, ReviewerList),
  'reviewer.add': owner(
    z.object({ name: Name, entry: ReviewerEntry, replace: z.boolean().optional() }),
    ReviewerList,
  ),
  'reviewer.remove': owner(OneName, ReviewerList),
} as const

export const reviewEvents = { 'review.changed': Review } as const
