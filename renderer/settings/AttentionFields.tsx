import type { ReactNode } from 'react'
import type { Settings } from '#shared/settings'
import { countOf } from '#shared/wording'
import { Choice, Field, FieldGroup } from '../controls/Field'

/** In seconds. Any other can be written in the settings file. */
const TIMEOUTS = [0, 60, 300, 900, 3600, 28_800]

function describeTimeout(seconds: number): string {
  if (seconds === 0) return 'Never'
  if (seconds % 3600 === 0) return `After ${countOf(seconds / 3600, 'hour')}`
  if (seconds % 60 === 0) return `After ${countOf(seconds / 60, 'minute')}`
  return `After ${countOf(seconds, 'second')}`
}

interface AttentionFieldsProps {
  settings: Settings
  apply(changes: Partial<Settings>): void
}

/** What happens while the owner is looking elsewhere. */
export function AttentionFields({ settings, apply }: AttentionFieldsProps): ReactNode {
  const timeouts = [...new Set([...TIMEOUTS, settings.denyAfter])].sort((a, b) => a - b)
  return (
    <div className="field-row">
      <FieldGroup label="While you are away">
        <Choice
          type="checkbox"
          label="Show notifications"
          hint="When a peer waits, finishes or writes to you."
          checked={settings.notifications}
          onChange={(notifications) => apply({ notifications })}
        />
        <Choice
          type="checkbox"
          label="Close to the tray"
          hint="With no tray, closing the window quits."
          checked={settings.keepInTray}
          onChange={(keepInTray) => apply({ keepInTray })}
        />
      </FieldGroup>
      <Field label="Deny unanswered requests" hint="Counts from when each was asked.">
        {(attributes) => (
          <select
            value={settings.denyAfter}
            onChange={(event) => apply({ denyAfter: Number(event.target.value) })}
            {...attributes}
          >
            {timeouts.map((seconds) => (
              <option key={seconds} value={seconds}>
                {describeTimeout(seconds)}
              </option>
            ))}
          </select>
        )}
      </Field>
    </div>
  )
}
