import type { Limit } from '#shared/limit'
import { excerpt } from '#shared/visible-text'
import type { Failure, Message, Status } from './api'
import { mailOf } from './plugin/tickets'

/** While it retries, OpenCode gives only the provider's words, and no status code. */
const WORDS: [Limit['cause'], RegExp][] = [
  ['rate-limit', /rate.?limit|too many requests|usage (limit|exceeded)|quota|\b429\b/i],
  ['overload', /overloaded|service.unavailable|at capacity|\b(503|529)\b/i],
]

const STATUSES: Record<number, Limit['cause']> = {
  401: 'login',
  403: 'login',
  429: 'rate-limit',
  503: 'overload',
  529: 'overload',
}

/** OpenCode's longest wait before its first retry, which doubles for each further one. */
const FIRST_BACK_OFF_MS = 2500
const TEXT_LENGTH = 160

/** The parts that show that the model has answered. */
const OUTPUT = ['text', 'reasoning', 'tool', 'step-finish']

export interface Holdup {
  /** The one that met it, which may be a subagent's. */
  session: string
  /** The id of the latest thing that the model had said or done there by then. */
  output: string | undefined
  limit: Limit
  retrying: boolean
  unbegun: string | null
}

export interface Sighting {
  session: string
  /** Absent while it is idle. */
  status: Status | undefined
  /** Its last two messages. */
  tail: Message[]
  now: number
}

/** What holds a session up, given what did at the last look. */
export function holdupAfter(before: Holdup | null, sighting: Sighting): Holdup | null {
  const { session, status, tail, now } = sighting
  const output = latestOutput(tail)
  const lasting =
    before?.session === session && (!output || output === before.output) ? before : null
  const unbegun = unbegunIn(tail)
  const last = tail.at(-1)?.info
  if (status ? status.type !== 'retry' : isClosing(tail)) {
    // An attempt is under way, and nothing says yet how it goes.
    return (
      lasting && {
        ...lasting,
        retrying: true,
        unbegun: lasting.unbegun === unbegun ? unbegun : null,
      }
    )
  }
  if (!status && last?.role === 'user') return lasting && { ...lasting, retrying: false, unbegun }
  const met = status
    ? retryLimit(status, now)
    : failureLimit(last?.error, last?.time.completed ?? now)
  if (!met) return null
  const limit = lasting?.limit.cause === met.cause ? continued(lasting.limit, met, now) : met
  return { session, output, limit, retrying: status !== undefined, unbegun }
}

/** A turn that fails reads as idle before its reply is closed, and would swallow a prompt till then. */
export function isClosing(tail: Message[]): boolean {
  const last = tail.at(-1)?.info
  return last?.role === 'assistant' && last.time.completed === undefined
}

export function latestOutput(tail: Message[]): string | undefined {
  return tail
    .flatMap(({ info, parts }) => (info.role === 'assistant' ? parts : []))
    .findLast(({ type }) => OUTPUT.includes(type))?.id
}

function unbegunIn(tail: Message[]): string | null {
  const [prompt, reply] = tail.map(({ info }) => info)
  return prompt && reply?.parentID === prompt.id && !latestOutput(tail) ? mailOf(prompt.id) : null
}

/** Providers count down in their words, so the first ones stay. */
function continued(before: Limit, met: Limit, now: number): Limit {
  const ahead = before.resetsAt !== null && before.resetsAt > now ? before.resetsAt : null
  return { ...before, resetsAt: met.resetsAt ?? ahead }
}

function retryLimit({ message = '', attempt = 1, next = 0 }: Status, now: number): Limit | null {
  const cause = causeIn(message)
  // Only the provider's `Retry-After` makes OpenCode wait longer than its own back-off.
  const stated = next - now > FIRST_BACK_OFF_MS * 2 ** (attempt - 1)
  return cause && { cause, text: excerpt(message, TEXT_LENGTH), resetsAt: stated ? next : null }
}

function failureLimit(failure: Failure | undefined, at: number): Limit | null {
  const { message = '', statusCode, responseHeaders = {} } = failure?.data ?? {}
  // Any other refusal may quote the prompt, and so any words.
  const reported = statusCode === undefined || statusCode >= 500 ? causeIn(message) : null
  const cause =
    failure?.name === 'ProviderAuthError' ? 'login' : (STATUSES[statusCode ?? 0] ?? reported)
  if (!cause) return null
  return { cause, text: excerpt(message, TEXT_LENGTH), resetsAt: retryAfter(responseHeaders, at) }
}

function causeIn(message: string): Limit['cause'] | null {
  return WORDS.find(([, words]) => words.test(message))?.[0] ?? null
}

function retryAfter(headers: Record<string, string>, at: number): number | null {
  const { 'retry-after-ms': ms, 'retry-after': secondsOrDate = '' } = headers
  const times = [
    at + Number(ms),
    at + 1000 * Number(secondsOrDate || Number.NaN),
    Date.parse(secondsOrDate),
  ]
  const time = times.find(Number.isFinite)
  return time === undefined ? null : Math.ceil(time)
}
