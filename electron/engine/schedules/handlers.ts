import { OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { ScheduleRecord } from '#shared/schedule'
import type { Core } from '../core'
import { RecordFolder } from '../files/record-folder'
import { notifierOf } from '../fleet/notifier'
import type { PostOffice } from '../mail/post-office'
import type { Caller } from '../server/hub'
import { Timetable } from './timetable'

export function serveSchedules({ home, hub, fleet, notices }: Core, post: PostOffice): void {
  const timetable = new Timetable({
    records: new RecordFolder(home.schedules, ScheduleRecord, {
      changed: () => hub.broadcast('schedules.changed', {}),
      notify: notices.add,
    }),
    parties: () => post.parties(),
    send: (sender, letter) => post.send(sender, letter),
    resolve: (address, sender) => post.resolve([address], sender),
    waitsFor: (message) => (post.isQueued(message) ? post.get(message).recipient : null),
    notify: notices.add,
  })
  const authorOf = (caller: Caller): string => (caller.role === 'peer' ? caller.peer : OWNER)
  const asNotifier = (caller: Caller): string => {
    if (caller.role === 'router' && caller.peer === notifierOf(fleet)?.id) return caller.peer
    throw new Refusal('forbidden', 'Of the routers, only the notifier has to do with schedules.')
  }
  fleet.on('removed', (peer) => timetable.forget(peer))

  hub.handle('schedule.list', (_, { caller }) => {
    if (caller.role === 'router') asNotifier(caller)
    return timetable.list().filter(({ author }) => [OWNER, author].includes(authorOf(caller)))
  })
  hub.handle('schedule.add', (draft, { caller }) => {
    if (notifierOf(fleet)) return timetable.add(authorOf(caller), draft)
    throw new Refusal(
      'not-found',
      'No notifier runs schedules. The owner sets one up in Settings, or with: muster add notifier --runtime notifier',
    )
  })
  hub.handle('schedule.update', ({ id, draft }) => timetable.update(id, draft))
  hub.handle('schedule.pause', ({ id, paused }) => timetable.pause(id, paused))
  hub.handle('schedule.remove', ({ id }, { caller }) => timetable.remove(id, authorOf(caller)))
  hub.handle('schedule.run', ({ id }, { caller }) => timetable.run(asNotifier(caller), id))
  hub.handle('schedule.watched', ({ id, news }, { caller }) =>
    timetable.watched(asNotifier(caller), id, news),
  )
}
