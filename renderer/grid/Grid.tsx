import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { Peer } from '#shared/peer'
import { arrange, TILE_GAP } from './arrange'
import { Tile } from './Tile'
import './grid.css'

export function Grid({ peers }: { peers: Peer[] }): ReactNode {
  const element = useRef<HTMLElement>(null)
  const [room, setRoom] = useState<DOMRectReadOnly>()
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect))
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])

  const layout = room && arrange(peers.length, room.width, room.height)
  return (
    <section
      ref={element}
      className="grid"
      aria-label="Grid"
      style={
        layout && {
          gap: TILE_GAP,
          gridTemplateColumns: `repeat(${layout.columns}, minmax(0, 1fr))`,
          gridAutoRows: layout.tileHeight,
        }
      }
    >
      {layout && peers.map((peer) => <Tile key={peer.id} peer={peer} />)}
    </section>
  )
}
