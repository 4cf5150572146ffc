import { Settings } from '#shared/settings'

/** Each may be left empty if it has a word for what 0 means. */
export const NUMBERS = {
  sleepAfter: { label: 'Sleep after', unit: 'idle minutes', zero: 'Never' },
  maxStarting: { label: 'Start at most', unit: 'at once', zero: null },
  pingPongLimit: { label: 'Hold a pair after', unit: 'replies in five minutes', zero: 'Never' },
  budgetTokens: { label: 'Tokens', unit: 'a day', zero: 'No limit' },
  budgetDollars: { label: 'US dollars', unit: 'a day', zero: 'No limit' },
  recordingPeerMb: { label: 'Keep for each peer', unit: 'MB', zero: null },
  recordingTotalMb: { label: 'Keep in all', unit: 'MB', zero: null },
  recordingDays: { label: 'Keep for', unit: 'days', zero: null },
} as const satisfies Partial<
  Record<keyof Settings, { label: string; unit: string; zero: string | null }>
>

export type NumberKey = keyof typeof NUMBERS
export type TypedNumbers = Partial<Record<NumberKey, string>>

/** Commas count only between thousands, so that "1,5" is refused and not read as 15. */
const NUMBER = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+|(?=\.))(\.\d+)?\s*([km]?)$/
const EXPONENTS: Record<string, number> = { k: 3, m: 6 }

export function showNumber(key: NumberKey, value: number): string {
  if (value === 0 && NUMBERS[key].zero) return ''
  return value.toLocaleString('en', { maximumFractionDigits: 20 })
}

function readNumber(key: NumberKey, typed: string): number | undefined {
  const text = typed.trim().toLowerCase()
  if (text === '') return NUMBERS[key].zero ? 0 : undefined
  const [, whole, fraction = '', suffix = ''] =
    NUMBER.exec(key === 'budgetDollars' ? text.replace(/^\$/, '') : text) ?? []
  // Beside minutes or megabytes, an "m" would not mean a million.
  if (whole === undefined || (suffix && key !== 'budgetTokens')) return undefined
  const value = Number(`${whole.replaceAll(',', '')}${fraction}e${EXPONENTS[suffix] ?? 0}`)
  return Settings.shape[key].safeParse(value).data
}

function expectation(key: NumberKey): string {
  if (key === 'budgetTokens') return 'Give a whole number, such as 500,000 or 20M.'
  if (key === 'budgetDollars') return 'Give an amount, such as 25 or 7.50.'
  const { minValue, maxValue, format } = Settings.shape[key]
  const kind = format?.includes('int') ? 'a whole number' : 'a number'
  return `Give ${kind} from ${minValue} to ${maxValue?.toLocaleString('en')}.`
}

interface NumbersRead {
  values: Partial<Record<NumberKey, number>>
  problems: TypedNumbers
}

export function readNumbers(typed: TypedNumbers): NumbersRead {
  const read: NumbersRead = { values: {}, problems: {} }
  for (const [key, text] of Object.entries(typed) as [NumberKey, string][]) {
    const value = readNumber(key, text)
    if (value === undefined) read.problems[key] = expectation(key)
    else read.values[key] = value
  }
  return read
}
