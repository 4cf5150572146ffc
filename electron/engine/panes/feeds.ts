import type { Fleet } from '../fleet/fleet'
import type { Runs } from '../lifecycle/runs'
import { Feed } from './feed'
import type { LastScreens } from './last-screens'

/** Gives each peer's feed, kept on whichever pane the peer has now. */
export function trackFeeds(
  fleet: Fleet,
  runs: Runs,
  lastScreens: LastScreens,
): (peer: string) => Feed {
  const feeds = new Map<string, Feed>()
  const feedOf = (peer: string): Feed => {
    const feed = feeds.get(fleet.get(peer).id) ?? new Feed(() => lastScreens.read(peer))
    feeds.set(peer, feed)
    return feed
  }
  runs.on('opened', ({ peer, pane }) => feedOf(peer).setPane(pane))
  runs.on('ended', (peer) => feedOf(peer).setPane(null))
  fleet.on('removed', (peer) => feeds.delete(peer))
  return feedOf
}
