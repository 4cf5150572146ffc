export interface Point {
  x: number
  y: number
}

interface Seat extends Point {
  /** Where its name goes, which is away from the lines. */
  side: 'top' | 'left' | 'right'
}

interface MapLayout {
  height: number
  centre: Point
  /** The first is at the top, and the rest follow clockwise. */
  seats: Seat[]
  /** The room for a name. */
  labelWidth: number
}

/** The least distance between two names, one above the other. */
export const ROW = 20
const MARGIN = { top: 48, bottom: 24 }
/** A few parties stay together, however much room there is. */
const ROOMY_ROW = 90

/**
 * Seats the parties on an ellipse, at even steps of height and not of angle, so that level names
 * never overlap. It grows past the given height when they would.
 */
export function layOut(count: number, width: number, room: number): MapLayout {
  const others = Math.max(count - 1, 0)
  const rows = Math.ceil(others / 2)
  // The last row stops short of the bottom, where its two seats would meet.
  const steps = rows + 0.5
  const margins = MARGIN.top + MARGIN.bottom
  const tall = Math.max(steps * ROW, Math.min(room - margins, (steps + 2) * ROOMY_ROW))
  const height = Math.max(room, tall + margins)
  const labelWidth = Math.min(170, width / 4)
  const wide = Math.min(width - 2 * labelWidth, tall * 1.5)
  const centre = { x: width / 2, y: MARGIN.top + (height - margins) / 2 }
  const seats = Array.from({ length: count }, (_, index): Seat => {
    const side = index === 0 ? 'top' : index <= rows ? 'right' : 'left'
    const row = index <= rows ? index : count - index
    const down = (2 * row) / steps - 1
    const across = Math.sqrt(1 - down ** 2) * (side === 'left' ? -1 : 1)
    return { x: centre.x + (across * wide) / 2, y: centre.y + (down * tall) / 2, side }
  })
  return { height, centre, seats, labelWidth }
}

/** Lines bow towards the centre, which keeps those between neighbours off the seats. */
const PULL = 0.45
/** The places along its line that a badge tries, best first. */
const BADGE_PLACES = [0.5, 0.38, 0.62, 0.26, 0.74, 0.16, 0.84]
export const BADGE = { width: 52, height: 22 }

type Curve = [from: Point, bend: Point, to: Point]

export function curveOf(from: Point, to: Point, centre: Point): Curve {
  return [from, between(between(from, to, 0.5), centre, PULL), to]
}

export function pathOf([from, bend, to]: Curve): string {
  return `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`
}

/** Puts a badge on each curve, where it covers no earlier one. Null if there is no such place. */
export function placeBadges(curves: Curve[]): (Point | null)[] {
  const placed: (Point | null)[] = []
  const free = ({ x, y }: Point): boolean =>
    placed.every(
      (other) =>
        !other || Math.abs(other.x - x) >= BADGE.width || Math.abs(other.y - y) >= BADGE.height,
    )
  for (const [from, bend, to] of curves) {
    const places = BADGE_PLACES.map((at) =>
      between(between(from, bend, at), between(bend, to, at), at),
    )
    placed.push(places.find(free) ?? null)
  }
  return placed
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share }
}

/** From 1 to 6 pixels. A fleet that has said little has only thin lines. */
export function thickness(messages: number, most: number): number {
  return 1 + 5 * Math.sqrt(Math.max(messages - 1, 0) / Math.max(most - 1, 20))
}
