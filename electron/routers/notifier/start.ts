import type { Schedule } from '#shared/schedule'
import { Alarm } from '#shared/time/alarm'
import { chore } from '../chore'
import { log } from '../log'
import type { Station } from '../station'
import { watch } from './watch'

/** An edit makes it another watch. */
const watchKey = ({ id, since }: Schedule): string => `${id} ${since}`

export function startNotifier(station: Station): void {
  const watches = new Map<string, AbortController>()
  const keepWatching = (schedules: Schedule[]): void => {
    const wanted = schedules.filter(({ paused, done }) => !paused && !done)
    for (const [key, stop] of watches) {
      if (wanted.some((schedule) => watchKey(schedule) === key)) continue
      stop.abort()
      watches.delete(key)
    }
    for (const schedule of wanted) {
      if (schedule.trigger.type !== 'watch' || watches.has(watchKey(schedule))) continue
      const stop = new AbortController()
      watches.set(watchKey(schedule), stop)
      void watch(station, schedule.id, schedule.trigger, stop.signal)
    }
  }

  const look = chore('run the schedules', async () => {
    const engine = await station.untilConnected()
    const schedules = await engine.call('schedule.list', {})
    keepWatching(schedules)
    const timed = schedules.flatMap(({ nextAt, ...rest }) =>
      nextAt === null ? [] : { ...rest, nextAt },
    )
    const now = Date.now()
    // It also rings when the machine wakes.
    alarm.set(timed.find(({ nextAt }) => nextAt > now)?.nextAt ?? null)
    const open = timed.length + watches.size
    station.report({ detail: `${open || 'No'} ${open === 1 ? 'schedule' : 'schedules'} to run` })
    const due = timed.filter(({ nextAt }) => nextAt <= now)
    for (const { id, names } of due) log(`${id} is due, for ${names.join(', ')}.`)
    await Promise.all(due.map(({ id }) => engine.call('schedule.run', { id })))
    if (due.length > 0) look()
  })
  const alarm = new Alarm(look)
  station.on('shift', ({ engine }) => engine.on('schedules.changed', look))
  station.on('ready', look)
}
