import type { ReactNode } from 'react'
import { describeCost, describeTokens, type Spent, sumOf, totalTokens } from '#shared/usage'
import type { Palette, PeerTotal } from './chart'

const COLUMNS = ['Input', 'Output', 'Cache read', 'Cache write', 'Tokens', 'Cost']

interface PeerTableProps {
  /** The days that the figures are of. */
  span: string
  totals: PeerTotal[]
  palette: Palette
  chosen: string | null
  onChoose(peer: string | null): void
}

/** The chart's legend, and its figures. */
export function PeerTable({ span, totals, palette, chosen, onChoose }: PeerTableProps): ReactNode {
  return (
    <div className="usage-scroll">
      <table className="usage-table" aria-label="Usage by peer">
        <thead>
          <tr>
            {[span, ...COLUMNS].map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {totals.map(({ peer, name, ...spent }) => (
            <tr key={peer}>
              <th scope="row">
                <button
                  type="button"
                  className="usage-peer"
                  title={`Chart ${name} alone`}
                  aria-pressed={peer === chosen}
                  onClick={() => onChoose(peer === chosen ? null : peer)}
                >
                  <i className="usage-swatch" style={{ background: palette(peer) }} />
                  <span className="truncate">{name}</span>
                </button>
              </th>
              <Figures spent={spent} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">All peers</th>
            <Figures spent={sumOf(totals)} />
          </tr>
        </tfoot>
      </table>
    </div>
  )
}

function Figures({ spent }: { spent: Spent }): ReactNode {
  const { input, output, cacheRead, cacheWrite, cost } = spent
  return (
    <>
      {[input, output, cacheRead, cacheWrite, totalTokens(spent)].map((count, column) => (
        <td key={COLUMNS[column]} title={count.toLocaleString('en')}>
          {describeTokens(count)}
        </td>
      ))}
      {cost === null ? <td title="No cost is reported">–</td> : <td>{describeCost(cost)}</td>}
    </>
  )
}
