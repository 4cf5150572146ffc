import type { ReactNode } from 'react'
import type { Approval, Ask } from '#shared/approval'
import { engine } from '../bridge'
import { Button } from '../controls/Button'
import { useFleet } from '../state/fleet'
import { toastError } from '../state/toasts'
import { openDialog, useView } from '../state/view'

const RULED_KINDS: Ask['kind'][] = ['command', 'edit', 'tool']

async function offerRule(approval: Approval): Promise<void> {
  const proposal = await engine.call('rule.propose', { id: approval.id })
  // A dialog that was opened meanwhile may hold typing.
  if (useView.getState().dialog === null) openDialog({ type: 'always', approval, proposal })
}

/** Draws nothing for a plan, a question or a dialog, which no rule decides. */
export function AlwaysButton({ approval }: { approval: Approval }): ReactNode {
  const connected = useFleet((fleet) => fleet.connected)
  if (!RULED_KINDS.includes(approval.kind)) return null
  return (
    <Button
      disabled={!connected}
      onClick={(event) => event.detail <= 1 && offerRule(approval).catch(toastError)}
    >
      Always…
    </Button>
  )
}
