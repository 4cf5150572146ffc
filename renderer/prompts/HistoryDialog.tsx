import { type ReactNode, useEffect, useState } from 'react'
import type { Version } from '#shared/prompt/change'
import { messageOf } from '#shared/refusal'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { ReadOnlyText } from '../controls/ReadOnlyText'
import { momentOf } from '../controls/times'
import { closeDialog } from '../state/view'
import { proposeChange, useEntry, usePrompts } from './store'
import './prompt-dialogs.css'

const ORIGINS: Record<Version['origin'], string> = {
  applied: 'Applied',
  found: 'Written outside Muster',
  discarded: 'Discarded draft',
}

export function HistoryDialog({ path }: { path: string }): ReactNode {
  const entry = useEntry(path)
  const host = usePrompts((prompts) => prompts.host)
  const [versions, setVersions] = useState<Version[] | null>(null)
  const [picked, setPicked] = useState<number | null>(null)
  const [shown, setShown] = useState<{ id: number; text: string } | null>(null)
  const [error, setError] = useState<string | null>(null)
  const id = picked ?? versions?.[0]?.id
  useEffect(() => {
    engine.call('prompt.versions', { path }, host).then(setVersions, (e) => setError(messageOf(e)))
  }, [path, host])
  useEffect(() => {
    if (id === undefined) return
    engine.call('prompt.version', { id }, host).then(
      (text) => setShown({ id, text }),
      (failure) => setError(messageOf(failure)),
    )
  }, [id, host])
  if (!versions && !error) return null

  const onDisk = shown !== null && shown.text === entry?.disk?.text
  const ready = shown !== null && shown.id === id && !onDisk
  const restore = (): void => {
    if (ready)
      proposeChange({ type: 'write', path, text: shown.text, base: entry?.disk?.revision ?? null })
  }
  return (
    <Dialog
      wide
      title={`History of ${entry?.name ?? path}`}
      error={error}
      onClose={closeDialog}
      onSubmit={restore}
      footer={
        <>
          {onDisk && <span className="muted spacer">The file has this text now.</span>}
          <Button onClick={closeDialog}>Close</Button>
          <Button type="submit" tone="primary" aria-disabled={!ready}>
            Restore…
          </Button>
        </>
      }
    >
      {versions?.length ? (
        <div className="prompt-history">
          <div role="radiogroup" aria-label="Versions">
            {versions.map((version) => (
              <label key={version.id}>
                <input
                  type="radio"
                  name="version"
                  data-autofocus
                  checked={version.id === id}
                  onChange={() => setPicked(version.id)}
                />
                {ORIGINS[version.origin]} <span className="muted">{momentOf(version.at)}</span>
              </label>
            ))}
          </div>
          <ReadOnlyText label="Text of the version" text={shown?.text ?? ''} />
        </div>
      ) : (
        <p className="muted">
          No versions yet. Muster keeps each text that you apply, replace or discard.
        </p>
      )}
    </Dialog>
  )
}
