import type { Limit } from '#shared/limit'
import { clock } from '#shared/time/clock'
import { excerpt } from '#shared/visible-text'
import { attempt } from '../attempt'
import { sizeOf } from '../files'
import { readJsonLines } from '../json-lines'
import { plainRows } from '../screen'
import { findComposer } from './composer'
import { type AssistantRow, isFromModel, type Row, rowsOf, stepsOf } from './records'
import type { StopFailure } from './spool'

const TEXT_LENGTH = 200
/** Room for the largest message, which Claude writes twice, and for what it adds to a first one. */
const TAIL_BYTES = 1024 * 1024

/** Whatever a model or a tool prints is indented, so only Claude's spinner starts a row with these. */
const SPINNER = /^[·✢*✳✶✻✽] (.*)/
const RETRYING = /^(.+?) · (.* · )?retrying\b/i
const STREAMING = /\(.*↓ [\d.]+k? tokens/

const RETRY_CAUSES: [Limit['cause'], RegExp][] = [
  ['rate-limit', /^429\b|^rate limit|limit reached$/i],
  ['overload', /^529\b|overloaded/i],
  ['login', /^401\b|^authentication failed/i],
]

const FAILURE_CAUSES: Record<string, Limit['cause']> = {
  rate_limit: 'rate-limit',
  overloaded: 'overload',
  authentication_failed: 'login',
  oauth_org_not_allowed: 'login',
}

/** What the spinner says: the only sign that Claude retries, which it neither hooks nor records. */
export function readSpinner(screen: string): Limit | 'streaming' | null {
  const rows = plainRows(screen)
  const above = rows.slice(0, findComposer(rows)?.first ?? 0)
  const words = SPINNER.exec(above.findLast((row) => SPINNER.test(row)) ?? '')?.[1] ?? ''
  const text = RETRYING.exec(words)?.[1]
  if (!text) return STREAMING.test(words) ? 'streaming' : null
  const cause = RETRY_CAUSES.find(([, pattern]) => pattern.test(text))?.[0]
  return cause ? { cause, text, resetsAt: null } : null
}

/** The limit that ended a turn, if one did. `row` is the transcript's fuller account of the error. */
export function limitIn(failure: StopFailure, row: AssistantRow | undefined): Limit | null {
  const cause = row?.apiErrorStatus === 529 ? 'overload' : FAILURE_CAUSES[failure.error]
  if (!cause) return null
  const seconds = row?.quotaLimits?.resetsAt
  const words = failure.last_assistant_message.replace(/^API Error: /, '')
  return { cause, text: excerpt(words, TEXT_LENGTH), resetsAt: seconds ? seconds * 1000 : null }
}

/** The transcript's last rows, from this time on. */
export function rowsSince(path: string, at: number): Row[] {
  const lines = attempt(() => readJsonLines(path, Math.max(0, sizeOf(path) - TAIL_BYTES)))
  return rowsOf(lines?.records ?? []).filter(
    (row) => clock.compare(row.timestamp, at) >= 0 && !row.isSidechain,
  )
}

export function showsWork(row: Row): boolean {
  return isFromModel(row) || stepsOf(row).some(({ kind }) => kind === 'result')
}
