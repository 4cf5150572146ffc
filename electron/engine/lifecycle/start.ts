import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import type { Feed } from '../panes/feed'
import { mailStanding } from './bedtime'
import { serveLifecycle } from './handlers'
import { IdleSleep } from './idle-sleep'
import type { Lifecycle } from './lifecycle'
import { noteTurn } from './turns'

interface Supervised {
  lifecycle: Lifecycle
  post: PostOffice
  feedOf(peer: string): Feed
}

/** Gives the step to take once running peers are found again and the socket listens. */
export function startSupervision(
  { hub, fleet, runs, settings, notices, disk, onClose }: Core,
  { lifecycle, post, feedOf }: Supervised,
): () => void {
  serveLifecycle(hub, { fleet, runs, lifecycle, post, disk })
  const idleSleep = new IdleSleep({
    fleet,
    runs,
    settings,
    lifecycle,
    feedOf,
    mailOf: (peer) => mailStanding(post.waiting(peer)),
    notify: notices.add,
  })
  post.on('changed', ({ id, recipient, deliveredAt }) => {
    // A message that is found in the runtime's record has no event to show for its turn.
    const vitals = fleet.find(recipient)?.vitals
    if (vitals && !vitals.prompted && deliveredAt !== null && deliveredAt >= vitals.activeAt)
      noteTurn(fleet, recipient, { type: 'received', message: id })
    idleSleep.consider(recipient)
  })
  onClose(() => idleSleep.close())
  return () => lifecycle.begin()
}
