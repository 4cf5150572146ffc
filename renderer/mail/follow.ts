import type { Client } from '#shared/protocol/client'
import { messageOf } from '#shared/refusal'
import { followUnread, type Unread } from '#shared/unread'
import { onClient } from '../bridge'
import { useFleet } from '../state/fleet'
import { useLayout } from '../state/layout'
import { useMail } from './store'

/** One refresh serves a burst of mail. */
const PAUSE_MS = 100
/** A large fleet has thousands of conversations, so the pause is also this many refreshes long. */
const PAUSE_FACTOR = 4
const LONGEST_PAUSE_MS = 2000
/** About a frame. */
const UNREAD_MS = 16

export function followMail(): void {
  let stop = (): void => {}
  onClient((client) => {
    stop()
    if (client) stop = subscribe(client)
  })
}

function subscribe(client: Client): () => void {
  let stale = true
  let refreshing = false
  // The summary of all conversations is asked for only while it is in view.
  const refresh = async (): Promise<void> => {
    if (refreshing) return
    refreshing = true
    while (stale && useLayout.getState().topTab === 'mail') {
      stale = false
      const began = performance.now()
      await Promise.all([client.call('mail.correspondences', {}), client.call('mail.parties', {})])
        .then(([correspondences, parties]) => ({ correspondences, parties, failure: null }))
        .catch((error: unknown) => ({ failure: messageOf(error) }))
        .then(useMail.setState)
      const pause = Math.max(PAUSE_MS, PAUSE_FACTOR * (performance.now() - began))
      await new Promise((resolve) => setTimeout(resolve, Math.min(pause, LONGEST_PAUSE_MS)))
    }
    refreshing = false
  }
  const outdate = (): void => {
    stale = true
    void refresh()
  }

  // Marking all as read tells of each message, and each would redraw the map and the list.
  let toShow: Unread[] | null = null
  followUnread(client, (unread) => {
    if (!toShow) setTimeout(showUnread, UNREAD_MS)
    toShow = unread
  })
  const showUnread = (): void => {
    if (toShow) useMail.setState({ unread: toShow })
    toShow = null
  }
  client.on('fleet.reset', outdate)
  client.on('mail.changed', outdate)
  client.on('message.changed', outdate)
  let directory = ''
  const stops = [
    useLayout.subscribe(refresh),
    useFleet.subscribe(({ peers }) => {
      const now = JSON.stringify(peers.map((peer) => [peer.name, peer.description, peer.roles]))
      if (now !== directory) outdate()
      directory = now
    }),
  ]
  return () => {
    for (const stop of stops) stop()
  }
}
