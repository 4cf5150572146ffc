import { type ReactNode, useState } from 'react'
import { type ImportEntry, launchEnvWaits } from '#shared/iapeer'
import { withTilde } from '#shared/paths'
import type { Peer } from '#shared/peer'
import { countOf } from '#shared/wording'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { VisibleText } from '../controls/VisibleText'
import { useSubmission } from '../dialogs/use-submission'
import { useUserHome } from '../state/fleet'
import { toast } from '../state/toasts'
import { closeDialog } from '../state/view'
import { NewEntry, type Picks } from './NewEntry'
import { ReadingButtons } from './ReadingButtons'
import { useReading } from './use-reading'
import './import.css'

const UNTOUCHED: Picks = { wanted: true, yolo: false, accepted: null }

function announce(peers: Peer[]): void {
  const waiting = peers.filter(launchEnvWaits).map(({ name }) => name)
  const done = `Imported ${countOf(peers.length, 'peer')}.`
  if (waiting.length === 0) toast('confirmation', done)
  else toast('notice', `${done} Still to accept: the launch.env of ${waiting.join(', ')}.`)
}

export function ImportDialog(): ReactNode {
  const home = useUserHome()
  const { busy, error, clearError, submit } = useSubmission()
  const reading = useReading((client, reveal) => client.call('iapeer.plan', { reveal }))
  const [picked, setPicked] = useState(new Map<string, Picks>())
  const picksOf = (name: string): Picks => picked.get(name) ?? UNTOUCHED
  const plan = reading.value
  const creations = plan?.entries.filter((entry) => entry.outcome === 'create') ?? []
  const others = plan?.entries.filter((entry) => entry.outcome !== 'create') ?? []
  const choices = creations.flatMap(({ name, launchEnv }) => {
    const { wanted, yolo, accepted } = picksOf(name)
    const acceptEnv = accepted !== null && accepted === launchEnv?.digest
    return wanted ? { name, yolo, acceptEnv } : []
  })
  const run = (): void => {
    if (!plan || choices.length === 0) return
    submit(() => engine.call('iapeer.import', { revision: plan.revision, choices }), announce)
  }
  return (
    <Dialog
      wide
      title="Import from iapeer"
      error={plan && error}
      onClose={closeDialog}
      onSubmit={run}
      footer={
        <ReadingButtons
          reading={reading}
          onReadAgain={clearError}
          masked={creations.some(({ launchEnv }) => launchEnv?.masked)}
          verb={choices.length > 0 ? `Import ${countOf(choices.length, 'peer')}` : 'Import'}
          enabled={!busy && choices.length > 0}
        />
      }
    >
      {plan ? (
        <p className="import-lead muted">
          {creations.length > 0 ? 'From' : 'There is no new peer in'}{' '}
          <span className="mono">{withTilde(plan.registry, home)}</span>.
          {creations.length > 0 &&
            ' Each peer asks before it acts unless you say otherwise, and a launch.env applies only once you accept it. No file is changed.'}
        </p>
      ) : (
        <p className="import-lead" role="status">
          <VisibleText text={reading.error ?? 'Reading the registry…'} />
        </p>
      )}
      {creations.map((entry) => (
        <NewEntry
          key={entry.name}
          entry={entry}
          picks={picksOf(entry.name)}
          onChange={(changes) =>
            setPicked(new Map(picked).set(entry.name, { ...picksOf(entry.name), ...changes }))
          }
        />
      ))}
      {others.length > 0 && <Skipped entries={others} />}
    </Dialog>
  )
}

function Skipped({ entries }: { entries: ImportEntry[] }): ReactNode {
  return (
    <section className="import-entry" aria-label="Skipped">
      <h3 className="section-title">Skipped</h3>
      <dl className="import-skipped">
        {entries.map((entry, index) => (
          <div key={index}>
            <dt>
              <VisibleText text={entry.name} />
            </dt>
            <dd className="muted">
              <VisibleText
                text={entry.outcome === 'skip' ? entry.reason : 'It is imported already.'}
              />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  )
}
