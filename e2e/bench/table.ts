import type { Reading } from './scenario'

interface Row {
  name: string
  muster: number
  baseline: number
  ratio: number
  target: number
}

const ratioOf = ({ muster, baseline }: Reading): number => (muster === 0 ? 0 : muster / baseline)
const rounded = (value: number): number => Number(value.toPrecision(4))

export function rowOf(reading: Reading): Row {
  const { name, muster, baseline, target } = reading
  const ratio = rounded(ratioOf(reading))
  return { name, muster: rounded(muster), baseline: rounded(baseline), ratio, target }
}

export function tableOf(readings: Reading[]): string {
  const figure = (value: number): string => String(Number(value.toPrecision(3)))
  const cells = [
    ['name', 'muster', 'baseline', 'unit', 'against', 'ratio', 'target', ''],
    ...readings.map((reading) => [
      reading.name,
      figure(reading.muster),
      figure(reading.baseline),
      reading.unit,
      reading.against,
      figure(ratioOf(reading)),
      String(reading.target),
      ratioOf(reading) <= reading.target ? 'met' : 'MISSED',
    ]),
  ]
  const widthOf = (column: number): number =>
    Math.max(...cells.map((row) => row[column]?.length ?? 0))
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
