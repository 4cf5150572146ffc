import type { Entry } from '#shared/activity'
import { splitName } from '#shared/host'
import { excerpt } from '#shared/visible-text'
import type { Journal } from '../activity/journal'
import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import type { Visit } from './host-link'
import type { Hosts, Remote } from './hosts'

/** After a long absence, the rest stays only on the host. */
const MAX_PAGES_COPIED = 25
/** A request is found by when it was asked, and the two clocks may differ. */
const OVERLAP_MS = 60 * 60_000

/** Copies what has happened on each host into the console's audit trail, timeline and notices. */
export function copyRecords({ notices }: Core, hosts: Hosts, inbox: Inbox, journal: Journal): void {
  const copyEntry = ({ name, mirror }: Remote, { id, ...entry }: Entry): void => {
    // Requests get their entries from the inbox, and what came for the console's parties from its mail.
    const isOwn = entry.peer !== null && mirror.peer(entry.peer) !== undefined
    if (!isOwn || (entry.kind !== 'launch' && entry.kind !== 'exit')) return
    journal.add({
      ...entry,
      key: `${name} ${id} ${entry.at}`,
      otherPeer: null,
      peerName: `${name}/${excerpt(splitName(entry.peerName ?? '').own, 32)}`,
      summary: excerpt(entry.summary, 200),
      detail: excerpt(entry.detail, 400),
    })
  }

  const catchUp = async (remote: Remote, visit: Visit): Promise<void> => {
    const began = Date.now()
    const since = hosts.record(remote.name).copiedUntil - OVERLAP_MS
    for (let page = 0, after: string | undefined; page < MAX_PAGES_COPIED; page++) {
      const { approvals, more } = await visit.call('audit.search', { since, after })
      for (const approval of approvals.toReversed())
        if (approval.outcome && remote.mirror.owns(approval))
          inbox.tellOfAnnex(remote.mirror.namedRequest(approval))
      after = approvals.at(-1)?.id
      if (!more) break
    }
    for (let page = 0, after: Entry | undefined; page < MAX_PAGES_COPIED; page++) {
      const { entries, more } = await visit.call('activity.search', { since, after })
      for (const entry of entries) copyEntry(remote, entry)
      after = entries.at(-1)
      if (!more) break
    }
    hosts.update(remote.name, { copiedUntil: began })
  }

  hosts.on('added', (remote) => {
    const { name, link, mirror } = remote
    // Each link begins with the recent ones again.
    let noticedAt = hosts.record(name).copiedUntil
    link.on('visit', (visit) => {
      visit.on('activity.changed', (entry) => copyEntry(remote, entry))
      visit.on('notice', ({ text, at, peer }) => {
        if (at <= noticedAt) return
        noticedAt = at
        notices.add(`${name}: ${excerpt(text, 1000)}`, peer && mirror.peer(peer)?.id)
      })
    })
    link.on('online', (visit) => {
      catchUp(remote, visit).catch(
        (error: unknown) => visit.over || console.error(`${name}:`, error),
      )
    })
  })
}
