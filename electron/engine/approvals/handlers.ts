import type { Decider, Surface } from '#shared/approval'
import type { Fleet } from '../fleet/fleet'
import type { Caller, Hub } from '../server/hub'
import type { Inbox } from './inbox'

export function serveApprovals(hub: Hub, inbox: Inbox, fleet: Fleet): void {
  const deciderOf = (caller: Caller, surface: Surface): Decider => {
    if (!('powers' in caller)) return { type: 'owner', surface }
    const device = caller.role === 'device' ? caller.name : null
    return { type: 'router', router: fleet.get(caller.peer).config.name, device }
  }
  inbox.on('changed', (approval) => hub.broadcast('approval.changed', approval))
  hub.handle('approval.list', () => inbox.pending())
  hub.handle('approval.get', ({ id }) => inbox.get(id))
  hub.handle('approval.decide', ({ id, decision, surface = 'api' }, { caller }) =>
    inbox.decide(id, { decision, by: deciderOf(caller, surface) }),
  )
  hub.handle('audit.search', (query) => inbox.search(query))
}
