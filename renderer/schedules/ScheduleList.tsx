import { CalendarClock, Pause, Pencil, Play, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { isRunning, OWNER } from '#shared/peer'
import { describeTrigger, type Schedule } from '#shared/schedule'
import { excerpt, visibleText } from '#shared/visible-text'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { Button, IconButton } from '../controls/Button'
import { whenOf } from '../controls/times'
import { backTo, type Report } from '../settings/pages'
import { runtimeIn, useFleet } from '../state/fleet'
import { useLatestAnswer } from '../state/query'
import { toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import './schedules.css'

export function ScheduleList({ report }: { report: Report }): ReactNode {
  const runtime = useFleet((fleet) =>
    fleet.engine?.runtimes.find(({ router }) => router?.schedules),
  )
  const notifier = useFleet((fleet) =>
    fleet.peers.find((peer) => runtimeIn(fleet, peer)?.router?.schedules),
  )
  const { value: schedules, error } = useLatestAnswer(
    '',
    (client) => client.call('schedule.list', {}),
    { on: ['schedules.changed', 'peer.removed'] },
  )
  if (!schedules || !runtime) return <p className="field-problem">{error}</p>
  const down = notifier && !isRunning(notifier.status)
  return (
    <section className="settings-section" aria-label="Schedules">
      <div className="settings-row">
        <p className={`spacer ${down ? 'field-problem' : 'field-hint'}`}>
          {!notifier && 'Schedules are run by the notifier, which is off.'}
          {down &&
            `${notifier.name} is ${notifier.status.state}, so none runs. Start it under Routers.`}
          {notifier && !down && 'A message wakes a sleeping peer. Missed runs fire once.'}
        </p>
        {notifier ? (
          <Button icon={Plus} onClick={() => openDialog({ type: 'schedule', schedule: null })}>
            New schedule…
          </Button>
        ) : (
          <Button onClick={() => openDialog({ type: 'router', runtime, from: 'schedules' })}>
            Set up the notifier…
          </Button>
        )}
      </div>
      {schedules.length > 0 ? (
        <ul className="settings-box">
          {schedules.map((schedule) => (
            <Row key={schedule.id} schedule={schedule} report={report} />
          ))}
        </ul>
      ) : (
        <div className="list-empty">
          <CalendarClock />
          <p>No schedules</p>
          <p className="field-hint">
            Have a peer check the build each morning, or tell it of each error in a log.
          </p>
        </div>
      )}
    </section>
  )
}

function standingOf({ paused, done, nextAt, trigger }: Schedule): string {
  if (paused || done) return done ? 'done' : 'paused'
  if (nextAt === null) return trigger.type === 'watch' ? 'watching' : ''
  return nextAt <= Date.now() ? 'due' : whenOf(nextAt, Date.now())
}

function Row({ schedule, report }: { schedule: Schedule; report: Report }): ReactNode {
  const { id, topic, body, names, trigger, paused, done, runs, author, problem } = schedule
  const title = visibleText(excerpt(topic || body, 80)) || 'Watch'
  const facts = [
    `To ${author === OWNER ? names.join(', ') : `${names[0]}, by itself`}`,
    visibleText(describeTrigger(trigger)),
    runs > 0 && countOf(runs, 'run'),
  ]
  const remove = (): void =>
    openDialog({
      type: 'confirm',
      title: 'Remove this schedule?',
      consequence: title,
      verb: 'Remove',
      proceed: () => engine.call('schedule.remove', { id }).then(backTo('schedules'), toastError),
    })
  return (
    <li className="settings-row schedule" aria-label={title} data-idle={paused || done}>
      <div className="spacer">
        <p className="truncate">{title}</p>
        <p className="field-hint truncate">{facts.filter(Boolean).join(' · ')}</p>
        <p className="field-problem">{visibleText(problem ?? '')}</p>
      </div>
      <span className="standing-label">{standingOf(schedule)}</span>
      <IconButton
        icon={paused ? Play : Pause}
        label={paused ? 'Resume' : 'Pause'}
        disabled={done}
        onClick={() => report(engine.call('schedule.pause', { id, paused: !paused }))}
      />
      <IconButton
        icon={Pencil}
        label="Edit"
        onClick={() => openDialog({ type: 'schedule', schedule })}
      />
      <IconButton
        icon={Trash2}
        label="Remove"
        onClick={done ? () => report(engine.call('schedule.remove', { id })) : remove}
      />
    </li>
  )
}
