import { type ReactNode, useRef, useState } from 'react'
import type { RuleDraft } from '#shared/rule'
import { GuardedButton } from '../approvals/GuardedButton'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { useSubmission } from '../dialogs/use-submission'
import { closeDialog } from '../state/view'
import { draftsOf, type RuleForm } from './form'
import { Matches } from './Matches'
import { RuleFields } from './RuleFields'
import { usePreview } from './use-preview'
import './rule-dialog.css'

interface RuleDialogProps {
  title: string
  initial: RuleForm
  peerFixed?: boolean
  /** The id of the rule that is being edited. */
  replacing?: string | undefined
  /** Said beside the button, given the ids of the waiting requests that saving would decide. */
  consequence(effect: RuleDraft['effect'], decides: string[]): ReactNode
  save(drafts: RuleDraft[]): Promise<unknown>
  children?: ReactNode
}

/**
 * A saved rule decides the requests that wait, so saving is as guarded as Allow, and possible only
 * once the preview shows what these very rules match. Enter in a field only goes to the button.
 */
export function RuleDialog(props: RuleDialogProps): ReactNode {
  const { title, initial, peerFixed = false, replacing, consequence, save, children } = props
  const [form, setForm] = useState(initial)
  const confirm = useRef<HTMLSpanElement>(null)
  const { busy, error, submit } = useSubmission()
  const drafts = draftsOf(form)
  const state = usePreview(drafts, replacing)
  const preview = state.current ? state.preview : null
  return (
    <Dialog
      wide
      title={title}
      error={error}
      onClose={closeDialog}
      onSubmit={() => confirm.current?.querySelector('button')?.focus()}
      footer={
        <>
          <p className="rule-consequence spacer" role="status">
            {preview && consequence(form.effect, preview.decides)}
          </p>
          <Button onClick={closeDialog}>Cancel</Button>
          <span ref={confirm}>
            <GuardedButton
              inDialog
              scene={preview?.decides.join()}
              blocked={busy || !preview}
              onPress={() => drafts && submit(() => save(drafts))}
            >
              Always {form.effect}
            </GuardedButton>
          </span>
          {/* Without one, a form of several fields ignores Enter. */}
          <button type="submit" hidden />
        </>
      }
    >
      {children}
      <RuleFields form={form} peerFixed={peerFixed} onChange={setForm} />
      <div className="rule-preview">
        {drafts ? (
          <Matches {...state} />
        ) : (
          <p className="field-hint">Complete the rule to see the requests that it would match.</p>
        )}
      </div>
    </Dialog>
  )
}
