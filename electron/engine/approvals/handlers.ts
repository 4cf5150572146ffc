import type { Decider } from '#shared/approval'
import type { Params } from '#shared/protocol/commands'
import type { Fleet } from '../fleet/fleet'
import type { Caller, Hub } from '../server/hub'
import type { Inbox } from './inbox'

export function serveApprovals(hub: Hub, inbox: Inbox, fleet: Fleet): void {
  const deciderOf = (
    caller: Caller,
    { surface = 'api', through }: Params<'approval.decide'>,
  ): Decider => {
    if (!('powers' in caller))
      return through ? { type: 'router', ...through } : { type: 'owner', surface }
    const device = caller.role === 'device' ? caller.name : null
    return { type: 'router', router: fleet.get(caller.peer).config.name, device }
  }
  inbox.on('changed', (approval) => hub.broadcast('approval.changed', approval))
  hub.handle('approval.list', () => inbox.pending())
  hub.handle('approval.get', ({ id }) => inbox.get(id))
  hub.handle('approval.decide', (params, { caller }) =>
    inbox.decide(params.id, { decision: params.decision, by: deciderOf(caller, params) }),
  )
  hub.handle('audit.search', (query) => inbox.search(query))
}
