import { adapterFor } from '#adapters/registry'
import type { Peer } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { Lifecycle } from '../lifecycle/lifecycle'
import { subjectOf } from './follower'
import type { HistoryThread } from './thread'

export function serveHistory(
  { hub, fleet }: Core,
  thread: HistoryThread,
  lifecycle: Lifecycle,
): void {
  hub.handle('usage.days', ({ days }) => thread.run('days', days))
  hub.handle('history.sessions', async ({ peer }) =>
    thread.run('sessions', await subjectOf(fleet.get(peer))),
  )
  hub.handle('history.read', async ({ peer, session, from, count }) =>
    thread.run('read', await subjectOf(fleet.get(peer)), session, from, count),
  )
  hub.handle('history.search', ({ text, peer, limit }) => {
    const peers = (peer ? [fleet.get(peer)] : fleet.all()).map(({ id }) => id)
    return thread.run('search', { text, peers, limit })
  })

  hub.handle('history.resume', async ({ peer, session }) => {
    // Asked first, so that a session that cannot be resumed does not cost the one that runs.
    const { runtime, conversation } = await thread.run(
      'resumable',
      await subjectOf(fleet.get(peer)),
      session,
    )
    const sameRuntime = (): true => {
      const now = fleet.view(peer)
      if (now.runtime !== runtime) throw otherRuntime(now, runtime, session)
      return true
    }
    const adopt = (): void => fleet.update(peer, { conversation, task: null, lastMessage: null })
    if (fleet.get(peer).conversation?.id === session) await lifecycle.start(peer)
    else await lifecycle.relaunch(peer, adopt, sameRuntime)
    return fleet.view(peer)
  })
}

function otherRuntime(peer: Peer, runtime: string, session: string): Refusal {
  const [then, now] = [runtime, peer.runtime].map((id) => adapterFor(id).runtime.label)
  const remedy =
    peer.failedOverFrom === runtime
      ? `Resume it once ${peer.name} has gone back.`
      : `Add a peer for it with: muster add NAME --runtime ${runtime} --cwd DIR --resume ${session}`
  return new Refusal(
    'conflict',
    `That session is ${then}'s, and ${peer.name} runs on ${now}. ${remedy}`,
  )
}
