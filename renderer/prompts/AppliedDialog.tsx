import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { countOf } from '#shared/wording'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { useSubmission } from '../dialogs/use-submission'
import { reload } from '../drift/actions'
import { isDrifted } from '../drift/marks'
import { inOwnersOrder } from '../peers/order'
import { useFleet } from '../state/fleet'
import { closeDialog } from '../state/view'

export function driftedAmong(peers: Peer[], among: string[]): Peer[] {
  return inOwnersOrder(peers).filter((peer) => among.includes(peer.id) && isDrifted(peer))
}

export function AppliedDialog(props: { peers: string[] }): ReactNode {
  const peers = driftedAmong(
    useFleet((fleet) => fleet.peers),
    props.peers,
  )
  const { busy, error, submit } = useSubmission()
  return (
    <Dialog
      title="Applied"
      error={error}
      onClose={closeDialog}
      onSubmit={() => submit(() => reload(peers))}
      footer={
        <>
          <Button data-autofocus onClick={closeDialog}>
            Later
          </Button>
          <Button type="submit" tone="primary" aria-disabled={busy}>
            Reload {countOf(peers.length, 'peer')}
          </Button>
        </>
      }
    >
      <p>
        Still running on the old prompt: <strong>{peers.map(({ name }) => name).join(', ')}</strong>
        .
      </p>
      <p className="muted">
        A reload restarts an agent into the same conversation, once it is idle. A program restarts
        at once.
      </p>
    </Dialog>
  )
}
