import { Refusal } from '#shared/refusal'
import type { ReviewOrder } from '#shared/review'
import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import { runtimeEnvironment } from '../runtimes/binaries'
import type { Worktrees } from '../worktrees/worktrees'
import { addReviewer, listReviewers, removeReviewer } from './registry'
import { Reviews } from './reviews'

/** Findings prompt a peer, which may ask again, without end. */
const MAX_OWN_PER_HOUR = 10
const HOUR_MS = 3_600_000

export function serveReviews(core: Core, post: PostOffice, worktrees: Worktrees): void {
  const { hub, fleet, home } = core
  const reviews = new Reviews({ ...core, worktrees }, post)
  core.onClose(() => reviews.close())

  /** A review costs money and sends code to a vendor, so a peer gets only what the owner set up. */
  const checkOwnOrder = async (caller: string, order: ReviewOrder): Promise<void> => {
    const { peer, effort, family, reviewer } = order
    if (peer !== caller || !fleet.get(peer).config.review)
      throw new Refusal(
        'forbidden',
        'A peer may have only itself reviewed, if it is set up for that.',
      )
    if (effort || family || reviewer)
      throw new Refusal('forbidden', 'Only the owner chooses the reviewer and its effort.')
    const recent = (await reviews.list(peer)).filter(
      ({ startedAt }) => Math.abs(Date.now() - startedAt) < HOUR_MS,
    )
    if (recent.length >= MAX_OWN_PER_HOUR)
      throw new Refusal(
        'conflict',
        `You have had ${MAX_OWN_PER_HOUR} reviews within the hour. Ask the owner for another.`,
      )
  }

  hub.handle('review.change', async ({ peer, base }) => {
    const { root: _, ...change } = await reviews.changeOf(peer, base)
    return { ...change, goal: await reviews.usualGoal(peer) }
  })
  hub.handle('review.start', async (order, { caller }) => {
    if (caller.role === 'peer') await checkOwnOrder(caller.peer, order)
    return reviews.start(order)
  })
  hub.handle('review.get', async ({ id, wait }, { caller }) => {
    if (caller.role === 'peer' && (await reviews.get(id)).peer !== caller.peer)
      throw new Refusal('forbidden', 'A peer may read only its own reviews.')
    return reviews.get(id, wait)
  })
  hub.handle('review.list', ({ peer }) => reviews.list(peer))
  hub.handle('review.cancel', ({ id }) => reviews.cancel(id))
  hub.handle('review.send', ({ id }) => reviews.send(id))

  hub.handle('reviewer.list', () => listReviewers(home.reviewers))
  hub.handle('reviewer.add', async (params) => {
    addReviewer(home.reviewers, params, (await runtimeEnvironment()).env)
    return listReviewers(home.reviewers)
  })
  hub.handle('reviewer.remove', ({ name }) => {
    removeReviewer(home.reviewers, name)
    return listReviewers(home.reviewers)
  })
}
