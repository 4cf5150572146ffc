import type { ReactNode } from 'react'
import type { ImportEntry } from '#shared/iapeer'
import { withTilde } from '#shared/paths'
import { Choice } from '../controls/Field'
import { VisibleText } from '../controls/VisibleText'
import { useFleet, useUserHome } from '../state/fleet'
import { Notes, Review } from './Review'

type Creation = Extract<ImportEntry, { outcome: 'create' }>

export interface Picks {
  wanted: boolean
  yolo: boolean
  /** The digest that was ticked, so that a tick never carries over to other content. */
  accepted: string | null
}

interface NewEntryProps {
  entry: Creation
  picks: Picks
  onChange(changes: Partial<Picks>): void
}

export function NewEntry({ entry, picks, onChange }: NewEntryProps): ReactNode {
  const { name, cwd, description, notes, launchEnv } = entry
  const runtime = useFleet((fleet) => fleet.engine?.runtimes.find(({ id }) => id === entry.runtime))
  const folder = withTilde(cwd, useUserHome())
  return (
    <section className="import-entry" aria-label={name}>
      <header>
        <Choice
          type="checkbox"
          label={<strong>{name}</strong>}
          hint={<VisibleText text={`${runtime?.label ?? entry.runtime} · ${folder}`} />}
          checked={picks.wanted}
          onChange={(wanted) => onChange({ wanted })}
        />
        {picks.wanted && (
          <span title={runtime?.yoloRefusal ?? 'It runs and edits as it likes.'}>
            <Choice
              type="checkbox"
              label="Never ask (yolo)"
              disabled={Boolean(runtime?.yoloRefusal)}
              checked={picks.yolo}
              onChange={(yolo) => onChange({ yolo })}
            />
          </span>
        )}
      </header>
      {picks.wanted && (
        <div className="import-details">
          {description && (
            <p>
              <VisibleText text={description} />
            </p>
          )}
          <Notes notes={notes} />
          {launchEnv?.digest && (
            <Choice
              type="checkbox"
              label="Accept this launch.env"
              checked={picks.accepted === launchEnv.digest}
              onChange={(on) => onChange({ accepted: on ? launchEnv.digest : null })}
            />
          )}
          {launchEnv && <Review review={launchEnv} />}
        </div>
      )}
    </section>
  )
}
