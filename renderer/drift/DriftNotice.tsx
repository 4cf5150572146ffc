import { FileClock, Hourglass } from 'lucide-react'
import type { ReactNode } from 'react'
import { isRunning, type Peer } from '#shared/peer'
import { Button } from '../controls/Button'
import { inOwnersOrder } from '../peers/order'
import { Notice } from '../prompts/Notice'
import { useFleet } from '../state/fleet'
import { driftActions, showDrift } from './actions'
import { awaitsReload, describeWait, isAffected } from './marks'

/** Who does not run on the prompt that the composer shows: this peer, or with null anyone. */
export function DriftNotice({ peer }: { peer: Peer | null }): ReactNode {
  const everyone = inOwnersOrder(useFleet((fleet) => fleet.peers))
  const affected = (peer ? [peer] : everyone).filter(isAffected)
  const [first] = affected
  if (!first) return peer && <EarlierSettings peer={peer} />
  const names = affected.map((one) => (awaitsReload(one) ? `${one.name} (reload waits)` : one.name))
  const waits = peer && awaitsReload(peer)
  return (
    <Notice
      icon={waits ? Hourglass : FileClock}
      action={<Button onClick={() => showDrift(first)}>Show changes</Button>}
    >
      {waits ? describeWait(peer) : `Running on an older prompt: ${names.join(', ')}.`}
    </Notice>
  )
}

/** Adding to the runtime's prompt or replacing it is a setting, so a change of that is no drift. */
function EarlierSettings({ peer }: { peer: Peer }): ReactNode {
  if (!peer.restartNeeded || !isRunning(peer.status) || peer.prompt.problem) return null
  return (
    <Notice
      icon={FileClock}
      action={<Button onClick={() => driftActions.reload.run([peer])}>Reload</Button>}
    >
      {peer.name} runs on its earlier settings.
    </Notice>
  )
}
