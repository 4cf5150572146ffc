import { excerpt } from '#shared/visible-text'
import type { Fleet } from '../fleet/fleet'
import type { Runs } from './runs'

/** Enough for a row of the list view. */
const EXCERPT_LENGTH = 300

/** Keeps on each peer which conversation it is in, its mode, and the latest words of it. */
export function followConversations(fleet: Fleet, runs: Runs): void {
  runs.on('event', ({ peer }, event) => {
    const { conversation, unread, lastMessage, launch } = fleet.get(peer)
    if (event.type === 'prompted') {
      fleet.update(peer, { task: excerpt(event.text, EXCERPT_LENGTH) })
    } else if (event.type === 'replied') {
      const text = excerpt(event.text, EXCERPT_LENGTH)
      fleet.update(peer, { lastMessage: text || lastMessage, unread: unread + 1 })
    } else if (event.type === 'leniency' && launch) {
      fleet.update(peer, { launch: { ...launch, leniency: event.leniency } })
    } else if (event.type === 'conversation') {
      const next = event.conversation
      fleet.update(
        peer,
        next.id === conversation?.id
          ? { conversation: { ...next, used: next.used || conversation.used } }
          : { conversation: next, task: null, lastMessage: null },
      )
    }
  })
}
