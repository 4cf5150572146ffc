import { Maximize2 } from 'lucide-react'
import { memo, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import type { Peer } from '#shared/peer'
import { keysFor } from '../bridge'
import { IconButton } from '../controls/Button'
import { Pane } from '../pane/Pane'
import { useHasKeyboard } from '../pane/terminal-props'
import { PeerHeading } from '../peers/PeerHeading'
import { PeerContextMenu, PeerMenuButton } from '../peers/PeerMenu'
import { dragHandle, useDropTarget } from '../peers/reorder'
import { clickSelects, onBareSurface } from '../peers/rows'
import { standingLabel } from '../peers/standing'
import { useStanding } from '../state/fleet'
import { goTo, shownPeers, useIsCurrent, useIsSelected, zoomIn } from '../state/view'
import type { Reach } from './arrange'

interface TileProps {
  peer: Peer
  reach: Reach
}

/** One that is far from view holds its place and its words, and costs little else. */
export const Tile = memo(function Tile({ peer, reach }: TileProps): ReactNode {
  const element = useRef<HTMLElement>(null)
  const standing = useStanding(peer)
  const current = useIsCurrent(peer.id)
  const hasKeyboard = useHasKeyboard(peer.id)
  const selected = useIsSelected(peer.id)

  useLayoutEffect(() => {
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
      data-standing={standing}
      data-reach={reach}
      data-typing={hasKeyboard}
      data-selected={selected}
      {...useDropTarget(peer)}
    >
      {reach === 'far' ? (
        <header className="tile-header">
          <div className="peer-heading">
            <h2>{peer.name}</h2>
            <span className="spacer" />
            <span className="standing-label" data-standing={standing} data-testid="standing">
              {standingLabel(standing)}
            </span>
          </div>
        </header>
      ) : (
        <>
          <Header peer={peer} />
          <Pane peer={peer} mode="tile" onScreen={reach === 'shown'} />
        </>
      )}
    </article>
  )
})

const Header = memo(function Header({ peer }: { peer: Peer }): ReactNode {
  return (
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
  )
})
