import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import { type About, approvalDrafts, mailDrafts, NOBODY, noticeDraft } from './drafts'
import { Journal, MAX_ENTRIES } from './journal'
import { journalLaunches } from './launches'

/** The journal of what happens in the fleet. */
export function startActivity(core: Core, parts: { inbox: Inbox; post: PostOffice }): Journal {
  const { hub, database, reader, fleet, notices, disk } = core
  const journal = new Journal(database, reader, MAX_ENTRIES, disk.eventually)
  const about = (peer: string | undefined): About => {
    const record = peer === undefined ? undefined : fleet.find(peer)
    return record ? { peer: record.id, peerName: record.config.name } : NOBODY
  }

  journalLaunches(core, journal, about)
  parts.inbox.on('changed', (approval) => {
    for (const draft of approvalDrafts(approval)) journal.add(draft)
  })
  parts.post.on('changed', (message) => {
    for (const draft of mailDrafts(message, Date.now())) journal.add(draft)
  })
  notices.follow((notice) => journal.add(noticeDraft(about(notice.peer), notice)))

  journal.on('changed', (entry) => hub.broadcast('activity.changed', entry))
  hub.handle('activity.search', (query) => journal.search(query))
  hub.handle('activity.get', ({ id }) => journal.get(id))
  return journal
}
