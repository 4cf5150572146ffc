import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import { serveLifecycle } from './handlers'
import type { Lifecycle } from './lifecycle'

/** Gives the step to take once running peers are found again and the socket listens. */
export function startSupervision(
  { router, fleet, runs }: Core,
  { lifecycle, post }: { lifecycle: Lifecycle; post: PostOffice },
): () => void {
  serveLifecycle(router, { fleet, runs, lifecycle, post })
  return () => {}
}
