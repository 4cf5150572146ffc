import { type ReactNode, useState } from 'react'
import { withoutTilde, withTilde } from '#shared/paths'
import { OWNER } from '#shared/peer'
import { messageOf } from '#shared/refusal'
import { localZone, type Schedule, type Trigger } from '#shared/schedule'
import { comingRuns } from '#shared/schedule-times'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Field, TextAreaField, TextField } from '../controls/Field'
import { Picker } from '../controls/Picker'
import { Segmented } from '../controls/Segmented'
import { useSubmission } from '../dialogs/use-submission'
import { addressesOf } from '../mail/letter'
import { PathField } from '../peer-form/PathField'
import { backTo } from '../settings/pages'
import { useUserHome } from '../state/fleet'
import { useLatestAnswer } from '../state/query'

const KINDS = [
  { value: 'cron', label: 'Recurring' },
  { value: 'once', label: 'Once' },
  { value: 'watch', label: 'Watch a command' },
] as const

const ZONES = Intl.supportedValuesOf('timeZone')
const RUNS_SHOWN = 3
const moment = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  year: 'numeric',
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
}).format

const close = backTo('schedules')

function outlookOf(trigger: Trigger): { hint?: string; problem?: string } {
  try {
    const runs = comingRuns(trigger, Date.now(), RUNS_SHOWN)
    return { hint: `By your clock: ${runs.map(moment).join('; ')}` }
  } catch (error) {
    return { problem: messageOf(error) }
  }
}

export function ScheduleDialog({ schedule }: { schedule: Schedule | null }): ReactNode {
  const home = useUserHome()
  const parties = useLatestAnswer('', (client) => client.call('mail.parties', {})).value ?? []
  const [draft, setDraft] = useState(() => {
    const blank = { pattern: '0 9 * * 1-5', time: '', zone: localZone(), command: '', cwd: home }
    const when = { type: 'cron' as Trigger['type'], ...blank, ...schedule?.trigger }
    const { to = [], topic = '', body = '' } = schedule ?? {}
    return { to, topic, body, ...when, cwd: withTilde(when.cwd, home) }
  })
  const { busy, error, submit } = useSubmission()
  const change = (changes: Partial<typeof draft>): void => setDraft({ ...draft, ...changes })
  const bind = (
    key: 'topic' | 'body' | 'pattern' | 'time' | 'zone' | 'command' | 'cwd',
  ): { value: string; onChange(value: string): void } => ({
    value: draft[key],
    onChange: (value) => change({ [key]: value }),
  })

  const { type, to, body, pattern, time, command } = draft
  const zone = draft.zone.trim()
  const trigger: Trigger =
    type === 'watch'
      ? { type, command, cwd: withoutTilde(draft.cwd.trim(), home) }
      : type === 'cron'
        ? { type, pattern, zone }
        : { type, time, zone }
  const save = (): Promise<unknown> => {
    const next = { to, body, trigger, topic: draft.topic.trim() || undefined }
    return schedule
      ? engine.call('schedule.update', { id: schedule.id, draft: next })
      : engine.call('schedule.add', next)
  }
  const zoneField = <TextField label="Time zone" suggestions={ZONES} {...bind('zone')} />
  return (
    <Dialog
      wide
      title={schedule ? 'Edit schedule' : 'New schedule'}
      error={error}
      onClose={close}
      onSubmit={() => submit(save, close)}
      footer={
        <>
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" tone="primary" aria-disabled={busy}>
            Save
          </Button>
        </>
      }
    >
      <div className="field-row">
        <Field label="To">
          {(attributes) => (
            <Picker
              placeholder="Peers, @role or @all"
              options={[...addressesOf(parties), { value: OWNER, label: OWNER, hint: 'you' }]}
              value={to}
              onChange={(chosen) => change({ to: chosen })}
              {...attributes}
            />
          )}
        </Field>
        <TextField label="Topic" placeholder="Optional" {...bind('topic')} />
      </div>
      <TextAreaField
        label="Message"
        placeholder={type === 'watch' ? 'Optional. It stands before each line.' : ''}
        {...bind('body')}
      />
      <Segmented
        label="When"
        value={type}
        segments={KINDS}
        onChange={(chosen) => change({ type: chosen })}
      />
      {type === 'cron' && (
        <>
          <TextField
            mono
            label="Minute, hour, day, month and weekday"
            {...outlookOf(trigger)}
            {...bind('pattern')}
          />
          {zoneField}
        </>
      )}
      {type === 'once' && (
        <>
          <TextField
            type="datetime-local"
            label="Time"
            {...(time ? outlookOf(trigger) : {})}
            {...bind('time')}
          />
          {zoneField}
        </>
      )}
      {type === 'watch' && (
        <>
          <TextField
            mono
            label="Command"
            placeholder="tail -F -n 0 server.log | grep --line-buffered ERROR"
            hint="It runs as you, unasked. Each line that it prints is a message, and a prompt to whoever reads it."
            {...bind('command')}
          />
          <PathField kind="folder" label="Folder" problem={undefined} {...bind('cwd')} />
        </>
      )}
    </Dialog>
  )
}
