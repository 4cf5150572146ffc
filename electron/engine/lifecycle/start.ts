import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import type { Feed } from '../panes/feed'
import { serveLifecycle } from './handlers'
import { IdleSleep } from './idle-sleep'
import type { Lifecycle } from './lifecycle'

interface Supervised {
  lifecycle: Lifecycle
  post: PostOffice
  feedOf(peer: string): Feed
}

/** Gives the step to take once running peers are found again and the socket listens. */
export function startSupervision(
  { router, fleet, runs, settings, notices, onClose }: Core,
  { lifecycle, post, feedOf }: Supervised,
): () => void {
  serveLifecycle(router, { fleet, runs, lifecycle, post })
  const idleSleep = new IdleSleep({
    ...{ fleet, runs, settings, lifecycle, feedOf },
    mailOf: (peer) => (fleet.view(peer).mail.waiting > 0 ? 'waiting' : 'none'),
    notify: notices.add,
  })
  onClose(() => idleSleep.close())
  return () => lifecycle.begin()
}
