/** The local day, as `YYYY-MM-DD`. */
export function dayOf(at: number): string {
  const date = new Date(at)
  const pad = (number: number): string => String(number).padStart(2, '0')
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`
}

/** When the local day begins that is so many days from this one. Not every day has 24 hours. */
export function startOfDay(at: number, days: number): number {
  const date = new Date(at)
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime()
}
