import { adapterFor } from '#adapters/registry'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { Lifecycle } from '../lifecycle/lifecycle'
import { subjectOf } from './follower'
import type { HistoryThread } from './thread'

export function serveHistory(
  { router, fleet }: Core,
  thread: HistoryThread,
  lifecycle: Lifecycle,
): void {
  router.handle('usage.days', ({ days }) => thread.run('days', days))
  router.handle('history.sessions', async ({ peer }) =>
    thread.run('sessions', await subjectOf(fleet.get(peer))),
  )
  router.handle('history.read', async ({ peer, session, from, count }) =>
    thread.run('read', await subjectOf(fleet.get(peer)), session, from, count),
  )
  router.handle('history.search', ({ text, peer, limit }) => {
    const peers = (peer ? [fleet.get(peer)] : fleet.all()).map(({ id }) => id)
    return thread.run('search', { text, peers, limit })
  })

  router.handle('history.resume', async ({ peer, session }) => {
    // Asked first, so that a session that cannot be resumed does not cost the one that runs.
    const { runtime, conversation } = await thread.run(
      'resumable',
      await subjectOf(fleet.get(peer)),
      session,
    )
    const requireRuntime = (): true => {
      const { config } = fleet.get(peer)
      if (config.runtime === runtime) return true
      const [then, now] = [runtime, config.runtime].map((id) => adapterFor(id).runtime.label)
      throw new Refusal(
        'conflict',
        `That is a ${then} session, and ${config.name} runs on ${now}. Add a peer for it with: muster add NAME --runtime ${runtime} --cwd DIR --resume ${session}`,
      )
    }
    const adopt = (): void => fleet.update(peer, { conversation, task: null, lastMessage: null })
    if (fleet.get(peer).conversation?.id === session) await lifecycle.start(peer)
    else await lifecycle.relaunch(peer, adopt, requireRuntime)
    return fleet.view(peer)
  })
}
