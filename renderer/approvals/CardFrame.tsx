import { type ReactNode, type RefObject, useLayoutEffect } from 'react'
import type { Peer } from '#shared/peer'
import { Elapsed } from '../controls/Elapsed'
import { useIsCurrent } from '../state/view'
import { restFocus } from './focus'
import './card.css'

export interface Selectable {
  selected: boolean
  toggle(): void
}

interface CardFrameProps {
  ref: RefObject<HTMLElement | null>
  testId: string
  /** Its id. A peer that waits only in its pane has none. */
  request?: string
  peer: Pick<Peer, 'id' | 'name'>
  wish: string
  since: number
  selectable?: Selectable
  children: ReactNode
}

export function CardFrame(props: CardFrameProps): ReactNode {
  const { ref, testId, request, peer, wish, since, selectable, children } = props
  // A card can end elsewhere while it has the focus, and the arrow keys should go on working.
  useLayoutEffect(() => {
    const card = ref.current
    return () => {
      if (card?.contains(document.activeElement)) restFocus(card)
    }
  }, [ref])

  return (
    <article
      ref={ref}
      className="card"
      tabIndex={-1}
      aria-label={`${peer.name} ${wish}`}
      aria-current={useIsCurrent(peer.id)}
      data-testid={testId}
      data-peer={peer.name}
      data-request={request}
      data-selected={selectable?.selected}
    >
      <header className="card-header">
        {selectable && (
          <input
            type="checkbox"
            aria-label="Select"
            tabIndex={-1}
            checked={selectable.selected}
            onChange={selectable.toggle}
            onFocus={() => ref.current?.focus({ preventScroll: true })}
          />
        )}
        <h3 className="spacer">
          <strong>{peer.name}</strong> {wish}
        </h3>
        <Elapsed since={since} />
      </header>
      {children}
    </article>
  )
}
