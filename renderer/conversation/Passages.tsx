// biome-ignore-all lint/a11y: a scrolling log takes the focus, so that keys can move it
import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react'
import type { PeerSession } from '#shared/history'
import type { Peer } from '#shared/peer'
import { Button } from '../controls/Button'
import { trackKeyboard, useHasKeyboard } from '../pane/terminal-props'
import { markTerms, unmarkTerms } from './marks'
import { PassageView } from './PassageView'
import type { Spot } from './store'
import { useShelf } from './use-shelf'

const USUAL_HEIGHT = 48
const PADDING = 12
/** This near the end, the view follows what arrives. */
const END_SLACK = 40

interface PassagesProps {
  peer: Peer
  session: PeerSession
  spot: Spot | null
}

export function Passages({ peer, session, spot }: PassagesProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const count = session.entries
  const rows = useVirtualizer({
    count,
    getScrollElement: () => element.current,
    estimateSize: () => USUAL_HEIGHT,
    initialOffset: (spot?.position ?? count) * USUAL_HEIGHT,
    anchorTo: 'end',
    followOnAppend: true,
    scrollEndThreshold: END_SLACK,
    paddingStart: PADDING,
    paddingEnd: PADDING,
    overscan: 4,
  })
  const items = rows.getVirtualItems()
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? -1]
  const shelf = useShelf(peer.id, session.id, { first, last, count: items.length > 0 ? count : 0 })

  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set(spot ? [spot.position] : []))
  const toggle = useCallback(
    (position: number) =>
      setOpened((before) => {
        const after = new Set(before)
        if (!after.delete(position)) after.add(position)
        return after
      }),
    [],
  )

  useLayoutEffect(() => {
    if (spot) rows.scrollToIndex(spot.position, { align: 'center' })
    else rows.scrollToEnd()
  }, [])

  // Only once the entry is drawn is it known how tall it is, and where in it the match lies.
  const spotLoaded = spot !== null && shelf.has(spot.position)
  const revealed = useRef(false)
  useEffect(() => {
    if (!spot || !spotLoaded || revealed.current) return
    revealed.current = true
    const revealMatch = (): void => {
      const list = element.current
      const body = list?.querySelector('[aria-current] .passage-body')
      const match = body && markTerms(body, spot.terms)
      if (!list || !match) return
      const { top, bottom, height } = list.getBoundingClientRect()
      if (match.top < top || match.bottom > bottom) rows.scrollBy(match.top - top - height / 2)
    }
    rows.scrollToIndex(spot.position, { align: 'center', onSettled: revealMatch })
  }, [spotLoaded])
  useEffect(() => unmarkTerms, [])

  const hasKeyboard = useHasKeyboard(peer.id)
  useEffect(() => {
    if (hasKeyboard && !element.current?.contains(document.activeElement)) element.current?.focus()
  }, [hasKeyboard])

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Home') rows.scrollToOffset(0)
    else if (event.key === 'End') rows.scrollToEnd()
    else return
    event.preventDefault()
  }

  return (
    <>
      <div
        ref={element}
        className="passages"
        role="log"
        aria-label={`Conversation of ${peer.name}`}
        aria-live="off"
        tabIndex={0}
        onKeyDown={onKeyDown}
        {...trackKeyboard(peer.id)}
      >
        <div style={{ height: rows.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const passage = shelf.get(index)?.passage
            return (
              passage && (
                <article
                  key={index}
                  ref={rows.measureElement}
                  className="passage"
                  style={{ top: start }}
                  data-index={index}
                  aria-current={index === spot?.position || undefined}
                >
                  <PassageView
                    passage={passage}
                    peerName={peer.name}
                    open={opened.has(index)}
                    onToggle={toggle}
                  />
                </article>
              )
            )
          })}
        </div>
      </div>
      {items.length > 0 && last < count - 1 && (
        <div className="passages-latest">
          <Button icon={ArrowDown} onClick={() => rows.scrollToEnd()}>
            Latest
          </Button>
        </div>
      )}
    </>
  )
}
