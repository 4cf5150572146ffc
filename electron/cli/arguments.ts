import { InvalidArgumentError } from 'commander'

export function parseTime(text: string): number {
  // Alone, a date would be read as midnight in UTC.
  const iso = /^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text
  const time = /^\d{4}-\d\d-\d\d[T ]/.test(iso) ? Date.parse(iso) : Number.NaN
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Write it as 2026-03-01 or 2026-03-01T14:30.')
  return time
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.')
  return Number(text)
}
