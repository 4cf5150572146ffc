import type { ReactNode } from 'react'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { type Confirmation, closeDialog } from '../state/view'

export function ConfirmDialog({
  title,
  consequence,
  verb,
  tone,
  proceed,
}: Confirmation): ReactNode {
  return (
    <Dialog
      title={title}
      onClose={closeDialog}
      onSubmit={() => {
        closeDialog()
        proceed()
      }}
      footer={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" tone={tone ?? 'danger'}>
            {verb}
          </Button>
        </>
      }
    >
      {consequence.split('\n').map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Dialog>
  )
}
