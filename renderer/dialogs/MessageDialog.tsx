import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { Dialog } from '../controls/Dialog'
import { confirmSent, useWriting } from '../mail/drafts'
import { LetterFields } from '../mail/LetterFields'
import { nameOf } from '../peers/actions'
import { closeDialog } from '../state/view'
import { FormButtons } from './FormButtons'
import { useSubmission } from './use-submission'

export function MessageDialog({ peers }: { peers: Peer[] }): ReactNode {
  const ids = peers.map(({ id }) => id)
  const writing = useWriting(`dialog ${ids.toSorted().join(' ')}`, ids)
  const { busy, error, submit } = useSubmission()
  return (
    <Dialog
      title={`Message ${nameOf(peers)}`}
      error={error}
      onClose={closeDialog}
      onSubmit={() => submit(() => writing.send().then(confirmSent))}
      footer={<FormButtons verb="Send" busy={busy} />}
    >
      {peers.length > 1 && <p className="muted">To {peers.map(({ name }) => name).join(', ')}</p>}
      <LetterFields
        writing={writing}
        busy={busy}
        placeholder="It is delivered when that is safe, and wakes a sleeping peer."
      />
    </Dialog>
  )
}
