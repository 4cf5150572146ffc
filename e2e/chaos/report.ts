import type { Host } from './fault'
import { MIDSTS, type Midst } from './round'

export interface RoundResult {
  number: number
  kind: string
  host: Host
  what: string
  amid: Midst[]
  seconds: number
  /** `file` holds the state of the product at the time. */
  failure: { invariant: string; evidence: string; file: string } | null
}

export function describeResult(seed: number, result: RoundResult): string {
  const { number, kind, host, what, amid, seconds, failure } = result
  const line = [
    String(number).padStart(4),
    failure ? 'FAIL' : 'ok  ',
    `${seconds.toFixed(1).padStart(5)} s`,
    `${kind} (${host}): ${what}${amid.length > 0 ? `, amid ${amid.join(', ')}` : ''}`,
  ].join('  ')
  return failure ? `${line}\n      ${describeFailure(seed, result)}` : line
}

/** Empty for a round that passed. */
export function describeFailure(seed: number, { number, kind, failure }: RoundResult): string {
  if (!failure) return ''
  const { invariant, evidence, file } = failure
  return `Seed ${seed}, fault ${number} (${kind}) broke "${invariant}": ${evidence}. See ${file}`
}

export function describeTally(seed: number, results: RoundResult[]): string {
  const row = (name: string, own: RoundResult[]): (string | number)[] => [
    name,
    own.length,
    own.filter(({ failure }) => failure).length,
    ...MIDSTS.map((midst) => own.filter(({ amid }) => amid.includes(midst)).length),
  ]
  const kinds = [...new Set(results.map(({ kind }) => kind))].sort()
  const table = [
    ['kind', 'faults', 'failed', ...MIDSTS.map((midst) => `amid ${midst}`)],
    ...kinds.map((kind) =>
      row(
        kind,
        results.filter((result) => result.kind === kind),
      ),
    ),
    row('all', results),
  ].map((cells) => cells.map(String))
  const width = (column: number): number =>
    Math.max(...table.map((cells) => cells[column]?.length ?? 0))
  const lines = table.map((cells) =>
    cells
      .map((cell, at) => (at === 0 ? cell.padEnd(width(at)) : cell.padStart(width(at))))
      .join('  '),
  )
  const failures = results.map((result) => describeFailure(seed, result)).filter(Boolean)
  const verdict = `Seed ${seed}: ${results.length - failures.length} passed, ${failures.length} failed`
  return [...lines, '', ...failures, verdict].join('\n')
}
