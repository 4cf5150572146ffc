import { type DayUsage, type Spent, sumOf, totalTokens } from '#shared/usage'

export type Measure = 'tokens' | 'cost'

/** More colours than these could not be told apart. */
const COLOURS = 5
const REST = 'var(--series-rest)'

export interface PeerTotal extends Spent {
  peer: string
  name: string
}

export interface Bar {
  day: string
  total: number
  /** From the bottom up. */
  parts: { colour: string; amount: number }[]
}

function amountOf(spent: Spent, measure: Measure): number {
  return measure === 'tokens' ? totalTokens(spent) : (spent.cost ?? 0)
}

/** The heaviest first. */
export function totalsByPeer(rows: DayUsage[], measure: Measure): PeerTotal[] {
  return [...Map.groupBy(rows, ({ peer }) => peer)]
    .map(([peer, own]) => ({ peer, name: own.at(-1)?.name ?? peer, ...sumOf(own) }))
    .sort((a, b) => amountOf(b, measure) - amountOf(a, measure) || a.name.localeCompare(b.name))
}

export type Palette = (peer: string) => string

/** The heaviest peers have a colour each, and the rest share one. */
export function paletteOf(rows: DayUsage[], measure: Measure): Palette {
  const leaders = totalsByPeer(rows, measure).slice(0, COLOURS)
  const colours = new Map(leaders.map(({ peer }, rank) => [peer, `var(--series-${rank + 1})`]))
  return (peer) => colours.get(peer) ?? REST
}

export function barsOf(
  days: string[],
  rows: DayUsage[],
  measure: Measure,
  palette: Palette,
): Bar[] {
  const byDay = Map.groupBy(rows, ({ day }) => day)
  return days.map((day) => {
    const own = byDay.get(day) ?? []
    const parts = [...Map.groupBy(own, ({ peer }) => palette(peer))]
      .map(([colour, shared]) => ({ colour, amount: amountOf(sumOf(shared), measure) }))
      .filter(({ amount }) => amount > 0)
      .sort((a, b) => a.colour.localeCompare(b.colour))
    return { day, total: amountOf(sumOf(own), measure), parts }
  })
}

/** The top of the scale: a round number, whose half is one too. */
export function ceilingOf(highest: number): number {
  if (highest <= 0) return 1
  const unit = 10 ** Math.floor(Math.log10(highest))
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= highest) ?? 10)
}
