import type { Spent } from '#shared/usage'
import type { Core } from '../core'
import type { Lifecycle } from '../lifecycle/lifecycle'
import { Follower } from './follower'
import { serveHistory } from './handlers'
import { HistoryThread } from './thread'
import { storedFigures, Today } from './today'

export interface FleetUsage {
  /** Of the whole fleet, with the peers that have been removed. */
  today(): Spent
  /** Also at midnight. */
  on(event: 'changed', listener: () => void): unknown
}

export function startHistory(core: Core, lifecycle: Lifecycle): FleetUsage {
  const { home, fleet, hub, notices, onClose } = core
  const today = new Today(fleet)
  const stored = storedFigures(home.history)
  if (stored) today.show(stored)

  const thread = new HistoryThread(home.history, (news) => {
    if (news.type === 'figures') today.show(news.figures)
    else if (news.type === 'entries') hub.broadcast('history.changed', news.change)
    else {
      notices.add(news.notice)
      follower.readAll()
    }
  })
  const follower = new Follower(core, thread)
  follower.readAll()
  serveHistory(core, thread, lifecycle)
  onClose(async () => {
    follower.close()
    await thread.close()
    today.close()
  })
  return today
}
