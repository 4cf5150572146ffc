import type { Router } from '../server/router'
import type { Inbox } from './inbox'

export function serveApprovals(router: Router, inbox: Inbox): void {
  inbox.on('changed', (approval) => router.broadcast('approval.changed', approval))
  router.handle('approval.list', () => inbox.pending())
  router.handle('approval.decide', ({ id, decision, surface = 'api' }) =>
    inbox.decide(id, { decision, by: { type: 'owner', surface } }),
  )
  router.handle('audit.search', (query) => inbox.search(query))
}
