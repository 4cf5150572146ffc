import { Maximize2 } from 'lucide-react'
import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import type { Peer } from '#shared/peer'
import { keysFor } from '../app/commands'
import { IconButton } from '../controls/Button'
import { Pane } from '../pane/Pane'
import { useHasKeyboard } from '../pane/terminal-props'
import { PeerHeading } from '../peers/PeerHeading'
import { PeerContextMenu, PeerMenuButton } from '../peers/PeerMenu'
import { dragHandle, useDropTarget } from '../peers/reorder'
import { clickSelects, onBareSurface } from '../peers/rows'
import { useStanding } from '../state/fleet'
import { goTo, shownPeers, useIsCurrent, useView, zoomIn } from '../state/view'

export const Tile = memo(function Tile({ peer }: { peer: Peer }): ReactNode {
  const element = useRef<HTMLElement>(null)
  const [onScreen, setOnScreen] = useState(false)
  const current = useIsCurrent(peer.id)
  const hasKeyboard = useHasKeyboard(peer.id)
  const selected = useView((view) => view.selection.includes(peer.id))

  useEffect(() => {
    const observer = new IntersectionObserver((entries) =>
      setOnScreen(entries.at(-1)?.isIntersecting ?? false),
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])

  useEffect(() => {
    if (current) element.current?.scrollIntoView({ block: 'nearest' })
  }, [current])

  useEffect(() => {
    if (hasKeyboard) element.current?.scrollIntoView({ block: 'nearest' })
  }, [hasKeyboard])

  return (
    <article
      ref={element}
      className="tile"
      aria-label={peer.name}
      aria-current={current}
      data-testid="tile"
      data-peer={peer.name}
      data-standing={useStanding(peer)}
      data-typing={hasKeyboard}
      data-selected={selected}
      {...useDropTarget(peer)}
    >
      <PeerContextMenu>
        {/* biome-ignore lint/a11y: the sidebar and the shortcuts do all this from the keyboard */}
        <header
          className="tile-header"
          data-peer-id={peer.id}
          {...dragHandle(peer)}
          onClick={(event) => {
            if (onBareSurface(event) && !clickSelects(event, peer, shownPeers())) goTo(peer.id)
          }}
          onDoubleClick={(event) => onBareSurface(event) && zoomIn(peer.id)}
        >
          <PeerHeading peer={peer} />
          <IconButton
            icon={Maximize2}
            label="Zoom in"
            shortcut={keysFor('zoom')}
            onClick={() => zoomIn(peer.id)}
          />
          <PeerMenuButton peers={[peer]} />
        </header>
      </PeerContextMenu>
      <Pane peer={peer} mode="tile" onScreen={onScreen} />
    </article>
  )
})
