import { type ReactNode, useMemo } from 'react'
import { withTilde } from '#shared/paths'
import { isRunning } from '#shared/peer'
import type { PromptChange } from '#shared/prompt/change'
import type { PromptFile } from '#shared/prompt/files'
import { oneLine, promptDiff } from '#shared/unified-diff'
import { countOf } from '#shared/wording'
import { VisibleText } from '../controls/VisibleText'
import { inOwnersOrder } from '../peers/order'
import { StandingIcon } from '../peers/StandingIcon'
import { standingIn, useFleet, useUserHome } from '../state/fleet'
import { PromptDiff } from './PromptDiff'

function diffOf(change: PromptChange, before: string, home: string): string {
  const path = withTilde(change.path, home)
  if (change.type === 'move')
    return `--- ${oneLine(path)}\n+++ ${oneLine(withTilde(change.to, home))}`
  return promptDiff(path, before, change.type === 'write' ? change.text : '')
}

export function ChangeDiff(props: { change: PromptChange; disk: PromptFile | null }): ReactNode {
  const { change, disk } = props
  const home = useUserHome()
  const text = useMemo(() => diffOf(change, disk?.text ?? '', home), [change, disk, home])
  return (
    <>
      <PromptDiff text={text} />
      {disk?.problem && (
        <p className="muted">
          <VisibleText text={disk.problem.message} /> History cannot hold it, so it is set aside
          under another name.
        </p>
      )}
    </>
  )
}

export function Reach(props: { peers: string[] }): ReactNode {
  const fleet = useFleet()
  const peers = inOwnersOrder(fleet.peers).filter(({ id }) => props.peers.includes(id))
  const running = peers.filter(({ status }) => isRunning(status)).length
  if (peers.length === 0) return <p>This changes no peer’s prompt.</p>
  return (
    <section className="prompt-reach">
      <p>
        Changes the prompt of <strong>{countOf(peers.length, 'peer')}</strong>
        {running > 0 && `; ${running} ${running === 1 ? 'is' : 'are'} running on the old one`}.
      </p>
      <ul aria-label="Peers that it changes">
        {peers.map((peer) => (
          <li key={peer.id}>
            <StandingIcon standing={standingIn(fleet, peer)} />
            {peer.name}
            {isRunning(peer.status) && <span className="muted"> running</span>}
          </li>
        ))}
      </ul>
    </section>
  )
}
