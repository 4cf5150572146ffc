import type { ReactNode } from 'react'
import type { Peer } from '#shared/peer'
import { Elapsed } from '../controls/Elapsed'
import { useIsCurrent } from '../state/view'

interface CardFrameProps {
  testId: string
  peer: Pick<Peer, 'id' | 'name'>
  wish: string
  since: number
  children: ReactNode
}

export function CardFrame({ testId, peer, wish, since, children }: CardFrameProps): ReactNode {
  return (
    <article
      className="card"
      tabIndex={-1}
      aria-label={`${peer.name} ${wish}`}
      aria-current={useIsCurrent(peer.id)}
      data-testid={testId}
      data-peer={peer.name}
    >
      <header className="card-header">
        <h3 className="spacer">
          <strong>{peer.name}</strong> {wish}
        </h3>
        <Elapsed since={since} />
      </header>
      {children}
    </article>
  )
}
