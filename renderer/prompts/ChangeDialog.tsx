import { type ReactNode, useEffect, useRef, useState } from 'react'
import { lastSegments } from '#shared/paths'
import type { ChangeReport, PromptChange } from '#shared/prompt/change'
import { messageOf } from '#shared/refusal'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { useFleet } from '../state/fleet'
import { toast, toastError } from '../state/toasts'
import { closeDialog, openDialog, useView } from '../state/view'
import { driftedAmong } from './AppliedDialog'
import { ChangeDiff, Reach } from './ChangeSummary'
import { ConflictDialog } from './ConflictDialog'
import { usePrompts } from './store'
import { applyChange } from './sync'
import './prompt-dialogs.css'

const VERBS = { write: 'Apply', delete: 'Delete', move: 'Move' }

/** Preview, then Apply. What is applied is the very change that was previewed, or nothing. */
export function ChangeDialog({ change, host }: { change: PromptChange; host: string }): ReactNode {
  const [answer, setAnswer] = useState<{
    change: PromptChange
    report?: ChangeReport
    error?: string
  }>()
  const [busy, setBusy] = useState(false)
  const previewed = useRef<string | null>(null)
  const draft = usePrompts((prompts) =>
    prompts.host === host ? prompts.drafts.get(change.path) : undefined,
  )
  useEffect(() => {
    engine.call('prompt.preview', { change }, host).then(
      (report) => setAnswer({ change, report }),
      (error) => setAnswer({ change, error: messageOf(error) }),
    )
  }, [change, host])
  const { report, error } = answer?.change === change ? answer : {}

  const apply = async (): Promise<void> => {
    if (!report || busy) return
    const stillOpen = (): boolean => {
      const { dialog } = useView.getState()
      return dialog?.type === 'prompt-change' && dialog.change === change
    }
    previewed.current = report.disk?.text ?? null
    setBusy(true)
    try {
      const outcome = await applyChange(change, host)
      if (!outcome.conflict) finish(outcome, stillOpen())
      else if (stillOpen()) setAnswer({ change, report: outcome })
      else toast('error', `${change.path} changed on disk, so nothing was applied.`)
    } catch (failure) {
      if (stillOpen()) setAnswer({ change, report, error: messageOf(failure) })
      else toastError(failure)
    } finally {
      setBusy(false)
    }
  }

  if (report?.conflict)
    return (
      <ConflictDialog
        change={change}
        host={host}
        disk={report.disk}
        draft={draft}
        previewed={previewed.current}
      />
    )
  const dropsDraft =
    draft && change.type !== 'move' && (change.type === 'delete' || change.text !== draft.text)
  return (
    <Dialog
      wide
      title={`Preview: ${change.type === 'write' ? 'change' : change.type} ${lastSegments(change.path, 1)}`}
      error={error}
      onClose={closeDialog}
      onSubmit={apply}
      footer={
        <>
          <Button onClick={closeDialog}>{busy ? 'Hide' : 'Cancel'}</Button>
          <Button
            data-autofocus
            type="submit"
            tone={change.type === 'delete' ? 'danger' : 'primary'}
            aria-disabled={busy || !report}
          >
            {VERBS[change.type]}
          </Button>
        </>
      }
    >
      {!report && !error && <p className="muted">Comparing with the disk…</p>}
      {report && <ChangeDiff change={change} disk={report.disk} />}
      {report && dropsDraft && (
        <p className="muted">Your draft of this file goes to its History.</p>
      )}
      {report && <Reach peers={report.peers} />}
    </Dialog>
  )
}

function finish({ peers }: ChangeReport, stillOpen: boolean): void {
  if (stillOpen && driftedAmong(useFleet.getState().peers, peers).length > 0) {
    openDialog({ type: 'prompt-applied', peers })
    return
  }
  if (stillOpen) closeDialog()
  toast('confirmation', 'Applied.')
}
