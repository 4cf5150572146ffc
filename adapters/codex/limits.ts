import { z } from 'zod'
import type { Limit } from '#shared/limit'
import { excerpt } from '#shared/visible-text'
import type { Quota, TurnError } from './protocol'

const MINUTE_MS = 60_000

/** The kinds of error that only carry a status, such as `{httpConnectionFailed: {httpStatusCode}}`. */
const WithStatus = z.record(z.string(), z.object({ httpStatusCode: z.number().nullable() }))

/** By an error's kind or HTTP status. One that will be retried often has only its words. */
const CAUSES: [cause: Limit['cause'], kind: RegExp, words: RegExp][] = [
  ['rate-limit', /^(429|(usage|rate|\w+Spend)LimitExceeded)$/, /^rate limit exceeded/],
  ['login', /^(401|403|unauthorized)$/, /^Your access token could not be refreshed/],
  ['overload', /^(5\d\d|serverOverloaded|internalServerError)$/, /experiencing high demand/],
]

/** What differs between one try and the next. */
const PASSING = /, (url|request id|cf-ray): .*|\s*(Please )?try again in [\d.]+\s*\w+\.?/gis
const STATED = /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i

export interface Circumstances {
  at: number
  /** The account's allowances, as of the refused request. */
  quotas: Quota[]
  /** Codex tells the time in the zone that Muster reads it in. */
  sameZone: boolean
}

/** Null for an error that is no limit. */
export function limitOf(error: TurnError, circumstances: Circumstances): Limit | null {
  const { message, additionalDetails, codexErrorInfo: info } = error
  const kind = String(
    Object.values(WithStatus.safeParse(info).data ?? {})[0]?.httpStatusCode ?? info,
  )
  const words = message.startsWith('Reconnecting') ? (additionalDetails ?? '') : message
  const cause = CAUSES.find(([, kinds, saying]) => kinds.test(kind) || saying.test(words))?.[0]
  if (!cause) return null
  const resetsAt = kind === 'usageLimitExceeded' ? resetOf(words, circumstances) : null
  return { cause, text: excerpt(words.replace(PASSING, ''), 200), resetsAt }
}

/** The allowances give the second. The words give only the minute, and no date if it is today. */
function resetOf(words: string, { at, quotas, sameZone }: Circumstances): number | null {
  const resets = quotas.flatMap(
    ({ usedPercent, resetsAt }) => (usedPercent >= 100 && resetsAt) || [],
  )
  if (resets.length > 0) return Math.max(...resets) * 1000
  const [, day, year, time] = STATED.exec(words) ?? []
  if (!time || !sameZone) return null
  const minute = Date.parse(`${day ? `${day} ${year}` : new Date(at).toDateString()} ${time}`)
  return Number.isNaN(minute) ? null : minute + MINUTE_MS
}
