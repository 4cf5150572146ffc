import { setImmediate } from 'node:timers/promises'
import type { Approval } from '#shared/approval'
import type { Inbox } from '../approvals/inbox'
import type { Fleet } from '../fleet/fleet'
import type { Hub } from '../server/hub'
import type { Referee } from './referee'
import type { Rulebook } from './rulebook'

/** As many as a dialog has room for. The rest are only counted. */
const PREVIEW_SHOWN = 20

interface RuleParts {
  rulebook: Rulebook
  referee: Referee
  inbox: Inbox
  fleet: Fleet
}

export function serveRules(hub: Hub, { rulebook, referee, inbox, fleet }: RuleParts): void {
  rulebook.on('changed', () => {
    hub.broadcast('rules.changed', rulebook.all())
    inbox.review()
  })

  hub.handle('rule.list', () => rulebook.all())
  hub.handle('rule.add', ({ rules }) => rulebook.add(rules))
  hub.handle('rule.update', ({ id, rule }) => rulebook.update(id, rule))
  hub.handle('rule.remove', ({ id }) => rulebook.remove(id))
  hub.handle('rule.propose', ({ id }) => referee.propose(inbox.get(id)))
  hub.handle('rule.preview', async ({ rules, replacing }) => {
    const drafts = rules.map((draft) => rulebook.check(draft))
    const { approvals } = await inbox.search({})
    const matched: Approval[] = []
    for (const approval of approvals) {
      // Judging reads the disk, so keystrokes get their turn in between.
      await setImmediate()
      if (fleet.find(approval.peer) && referee.judge(drafts, approval)) matched.push(approval)
    }
    const latest = matched.slice(0, PREVIEW_SHOWN)
    const afterwards = [...rulebook.all().filter(({ id }) => id !== replacing), ...drafts]
    const decides = inbox
      .pending()
      .filter((approval) => referee.judge(afterwards, approval))
      .map(({ id }) => id)
    return { examined: approvals.length, matched: matched.length, latest, decides }
  })
}
