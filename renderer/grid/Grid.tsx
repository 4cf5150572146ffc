import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from 'react'
import type { Peer } from '#shared/peer'
import { arrange, reachOf, rowsBetween, TILE_GAP } from './arrange'
import { Tile } from './Tile'
import './grid.css'

/** Around the tiles. On the right the scrollbar's gutter takes its place. */
const MARGIN = 10
const RIGHT_MARGIN = 1

export function Grid({ peers }: { peers: Peer[] }): ReactNode {
  const element = useRef<HTMLElement>(null)
  const [width, setWidth] = useState(0)
  const [height, setHeight] = useState(0)
  useLayoutEffect(() => {
    const grid = element.current
    if (!grid) return
    const measure = (): void => {
      setWidth(grid.clientWidth)
      setHeight(grid.clientHeight)
    }
    // Now, so that the first frame has the tiles.
    measure()
    const observer = new ResizeObserver(measure)
    observer.observe(grid)
    return () => observer.disconnect()
  }, [])

  const { columns, tileHeight } = arrange(
    peers.length,
    width - MARGIN - RIGHT_MARGIN,
    height - 2 * MARGIN,
  )
  const rowOf = (index: number): number => Math.floor(index / columns)
  const [first, last] = useRowsInView(element, tileHeight, height)
  return (
    <section
      ref={element}
      className="grid"
      aria-label="Grid"
      style={{
        gap: TILE_GAP,
        padding: `${MARGIN}px ${RIGHT_MARGIN}px ${MARGIN}px ${MARGIN}px`,
        gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
        gridAutoRows: tileHeight,
      }}
    >
      {height > 0 &&
        peers.map((peer, index) => (
          <Tile key={peer.id} peer={peer} reach={reachOf(rowOf(index), first, last)} />
        ))}
    </section>
  )
}

/** None until the tiles are laid out and the current one is scrolled to. */
function useRowsInView(
  element: RefObject<HTMLElement | null>,
  tileHeight: number,
  height: number,
): [number, number] {
  const [first, setFirst] = useState(Number.NaN)
  const [last, setLast] = useState(Number.NaN)
  useLayoutEffect(() => {
    const grid = element.current
    if (!grid || height === 0) return
    const look = (): void => {
      const top = grid.scrollTop - MARGIN
      const [first, last] = rowsBetween(tileHeight, top, top + height)
      setFirst(first)
      setLast(last)
    }
    look()
    grid.addEventListener('scroll', look, { passive: true })
    return () => grid.removeEventListener('scroll', look)
  }, [element, tileHeight, height])
  return [first, last]
}
