import type { ReactNode } from 'react'
import { withTilde } from '#shared/paths'
import { isRunning, type Peer } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { OverlapMark } from '../changes/OverlapMark'
import { Elapsed } from '../controls/Elapsed'
import { markOf } from '../drift/marks'
import { PromptMark } from '../drift/PromptMark'
import { programLine } from '../peer-form/command-line'
import { useRuntime, useStanding, useUserHome } from '../state/fleet'
import { UsageFigures } from '../usage/UsageFigures'
import { peerActions } from './actions'
import { PeerMarks, UnreadBadge } from './PeerMarks'
import { StandingIcon } from './StandingIcon'
import { isPassing, standingLabel } from './standing'

/** Who a pane belongs to and how it stands, above a tile or the zoomed view. */
export function PeerHeading({ peer }: { peer: Peer }): ReactNode {
  const runtime = useRuntime(peer)
  const standing = useStanding(peer)
  const folder = withTilde(peer.cwd, useUserHome())
  const facts = [
    runtime?.kind === 'program' ? programLine(peer.args) : (runtime?.label ?? peer.runtime),
    peer.model,
    peer.repository?.branch ?? folder,
  ]
  const detail = isRunning(peer.status) ? peer.status.detail : null
  const mark = markOf(peer)
  // A waiting reload applies the settings too, and a broken prompt would refuse the restart.
  const offersRestart =
    peer.restartNeeded && isRunning(peer.status) && mark !== 'waiting' && mark !== 'problem'
  return (
    <div className="peer-heading">
      <StandingIcon standing={standing} />
      <h2 className="truncate">{peer.name}</h2>
      <PeerMarks peer={peer} />
      <OverlapMark peer={peer} />
      <span className="peer-facts truncate" title={`${peer.description}\n${folder}`.trim()}>
        {visibleText(facts.filter(Boolean).join(' · '))}
      </span>
      <PromptMark peer={peer} compact={offersRestart} />
      {offersRestart && (
        <button
          type="button"
          className="peer-restart"
          title="Its settings changed after it started"
          onClick={() => peerActions.restart.run([peer])}
        >
          Restart to apply
        </button>
      )}
      <UsageFigures usage={peer.usage} />
      <UnreadBadge peer={peer} />
      <span className="standing-label" data-standing={standing} title={detail ?? undefined}>
        <span data-testid="standing">{standingLabel(standing)}</span>{' '}
        <Elapsed since={peer.since} rough={!isPassing(standing)} />
      </span>
    </div>
  )
}
