import type { ReactNode } from 'react'
import { lastSegments } from '#shared/paths'
import type { Draft, PromptChange } from '#shared/prompt/change'
import type { PromptFile } from '#shared/prompt/files'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { ReadOnlyText } from '../controls/ReadOnlyText'
import { closeDialog } from '../state/view'
import { discard } from './file-actions'
import { proposeChange } from './store'

interface ConflictProps {
  change: PromptChange
  host: string
  disk: PromptFile | null
  /** The owner's draft of that file on that host. */
  draft: Draft | undefined
  /** The file's text when the change was previewed, if it got that far. */
  previewed: string | null
}

const UNDONE = { write: 'overwritten', delete: 'deleted', move: 'moved' }

/** Both versions, and two ways on. After either, the other version is in History. */
export function ConflictDialog(props: ConflictProps): ReactNode {
  const { change, host, disk, draft, previewed } = props
  const writes = change.type === 'write'
  const isDraft = writes && draft?.text === change.text
  const rebased = disk ? { ...change, base: disk.revision } : writes && { ...change, base: null }
  const takeTheirs = (): void => {
    closeDialog()
    discard(change.path)
  }
  const other = writes ? change.text : previewed
  return (
    <Dialog
      wide
      title={`${lastSegments(change.path, 1)} ${disk ? 'changed' : 'was deleted'} on disk`}
      onClose={closeDialog}
      footer={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          {isDraft && <Button onClick={takeTheirs}>Take the disk’s</Button>}
          {rebased && (
            <Button tone="primary" onClick={() => proposeChange(rebased, host)}>
              {writes ? 'Continue with mine…' : 'Preview again…'}
            </Button>
          )}
        </>
      }
    >
      <p>
        Nothing was {UNDONE[change.type]}.{' '}
        {isDraft &&
          'Whichever version you go on with, History keeps the other. To merge them, copy from here into your draft.'}
      </p>
      <div className="prompt-versions">
        <Side label="On disk now" text={disk?.text ?? null} />
        {other !== null && <Side label={writes ? 'Yours' : 'As previewed'} text={other} />}
      </div>
    </Dialog>
  )
}

function Side({ label, text }: { label: string; text: string | null }): ReactNode {
  return (
    <section>
      <h3 className="section-title">{label}</h3>
      {text === null ? (
        <p className="muted">No such file.</p>
      ) : (
        <ReadOnlyText label={label} text={text} />
      )}
    </section>
  )
}
