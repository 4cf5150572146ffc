import { type ReactNode, useState } from 'react'
import { splitName } from '#shared/host'
import { type Peer, PeerName } from '#shared/peer'
import { parseOrRefuse } from '#shared/refusal'
import { engine } from '../bridge'
import { Dialog } from '../controls/Dialog'
import { TextField } from '../controls/Field'
import { closeDialog } from '../state/view'
import { FormButtons } from './FormButtons'
import { useSubmission } from './use-submission'

export function RenameDialog({ peer }: { peer: Peer }): ReactNode {
  const [name, setName] = useState(splitName(peer.name).own)
  const { busy, error, submit } = useSubmission()
  const rename = async (): Promise<Peer> =>
    engine.call('peer.update', {
      peer: peer.id,
      changes: { name: parseOrRefuse(PeerName, name.trim()) },
    })
  return (
    <Dialog
      title={`Rename ${peer.name}`}
      error={error}
      onClose={closeDialog}
      onSubmit={() => submit(rename)}
      footer={<FormButtons verb="Rename" busy={busy} />}
    >
      <TextField data-autofocus label="Name" value={name} onChange={setName} />
    </Dialog>
  )
}
