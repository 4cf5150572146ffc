import type { PaneSize, SizeRank } from '#shared/pane'
import type { PaneWatch } from '#shared/protocol/client'
import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import {
  refuseAnswerByKeys,
  refusePasteToRouter,
  wouldDecide,
  wouldDisturbRouter,
} from '../panes/guards'
import type { Connection } from '../server/hub'
import { callHost } from './calls'
import type { Visit } from './host-link'
import type { Hosts, Remote } from './hosts'

/** One view of a pane on a host. Each link begins it anew, with a snapshot and the size that it wanted. */
class FarWatch {
  readonly #remote: Remote
  readonly #begin: (visit: Visit) => void
  #watch: PaneWatch | null = null
  #claim: [PaneSize, SizeRank] | null = null

  constructor(
    remote: Remote,
    connection: Connection,
    { watch, peer, history }: { watch: number; peer: string; history: number },
  ) {
    this.#remote = remote
    this.#begin = ({ client }) => {
      this.#watch = client.watch(peer, history, (frame) => connection.send({ ...frame, watch }))
      if (this.#claim) this.claim(...this.#claim)
    }
    remote.link.on('online', this.#begin)
    if (remote.link.visit) this.#begin(remote.link.visit)
  }

  claim(size: PaneSize, rank: SizeRank): void {
    this.#claim = [size, rank]
    this.#watch?.claimSize(size, rank).catch(() => {})
  }

  acknowledge(bytes: number): void {
    this.#watch?.acknowledge(bytes)
  }

  close(): void {
    this.#remote.link.off('online', this.#begin)
    this.#watch?.close()
  }
}

/** Carries panes and keys between this engine's clients and the hosts. Each viewer paces its own host. */
export function routePanes({ hub }: Core, hosts: Hosts, inbox: Inbox): void {
  const watches = new WeakMap<Connection, Map<number, FarWatch>>()
  const watchesOf = (connection: Connection): Map<number, FarWatch> => {
    const known = watches.get(connection)
    if (known) return known
    const own = new Map<number, FarWatch>()
    watches.set(connection, own)
    connection.gone.addEventListener('abort', () => {
      for (const watch of own.values()) watch.close()
    })
    return own
  }
  const unwatch = (connection: Connection, watch: number): void => {
    watches.get(connection)?.get(watch)?.close()
    watches.get(connection)?.delete(watch)
  }

  hub.wrap('pane.watch', (params, connection, local) => {
    unwatch(connection, params.watch)
    const remote = hosts.ofPeer(params.peer)
    if (!remote) return local()
    watchesOf(connection).set(params.watch, new FarWatch(remote, connection, params))
  })
  hub.wrap('pane.unwatch', ({ watch }, connection, local) => {
    unwatch(connection, watch)
    return local()
  })
  hub.wrap('pane.claimSize', ({ watch, size, rank }, connection, local) => {
    const far = watches.get(connection)?.get(watch)
    return far ? far.claim(size, rank) : local()
  })
  hub.wrap('pane.paste', (params, { caller }, local) => {
    const remote = hosts.ofPeer(params.peer)
    if (!remote) return local()
    refusePasteToRouter(caller, remote.mirror.peer(params.peer))
    refuseAnswerByKeys(caller, remote.mirror.peer(params.peer), inbox)
    return callHost(remote, 'pane.paste', params)
  })

  // A link that goes silent is known to be lost only later.
  const lastTyped = new WeakMap<Visit, { connection: Connection; peer: string; at: number }>()
  hosts.on('added', ({ name, link }) =>
    link.on('online', async (visit) => {
      await visit.client.closed
      const { connection, peer, at = 0 } = lastTyped.get(visit) ?? {}
      if (connection && peer && at > visit.line.heardAt())
        hub.tell(connection, 'keys.dropped', { peer, reason: `${name} stopped answering` })
    }),
  )

  hub.wrapStream((frame, connection, local) => {
    if (frame.type === 'ack') {
      const far = watches.get(connection)?.get(frame.watch)
      return far ? far.acknowledge(frame.bytes) : local()
    }
    const { peer, data } = frame
    const remote = hosts.ofPeer(peer)
    if (!remote) return local()
    if (wouldDisturbRouter(connection.caller, remote.mirror.peer(peer))) return
    const { visit } = remote.link
    if (!visit) hub.tell(connection, 'keys.dropped', { peer, reason: `${remote.name} is offline` })
    else if (!wouldDecide(connection.caller, remote.mirror.peer(peer), inbox)) {
      visit.client.type(peer, data)
      lastTyped.set(visit, { connection, peer, at: performance.now() })
    }
  })
}
