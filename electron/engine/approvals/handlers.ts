import type { Hub } from '../server/hub'
import type { Inbox } from './inbox'

export function serveApprovals(hub: Hub, inbox: Inbox): void {
  inbox.on('changed', (approval) => hub.broadcast('approval.changed', approval))
  hub.handle('approval.list', () => inbox.pending())
  hub.handle('approval.decide', ({ id, decision, surface = 'api' }) =>
    inbox.decide(id, { decision, by: { type: 'owner', surface } }),
  )
  hub.handle('audit.search', (query) => inbox.search(query))
}
