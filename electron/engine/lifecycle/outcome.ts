import type { Exit, PeerConfig } from '#shared/peer'
import type { Runtime } from '#shared/runtime'
import { excerpt } from '#shared/visible-text'

const MINUTE_MS = 60_000

export const RESTARTS = {
  /** This many deaths within this time, and it is left as `failed`. */
  deaths: 3,
  withinMs: 5 * MINUTE_MS,
  /** The pause before a restart doubles with each death, from the first to the longest. */
  firstPauseMs: 1000,
  longestPauseMs: MINUTE_MS,
  /** After this long without a death, the earlier ones no longer count. */
  wellAfterMs: 30 * MINUTE_MS,
}

/** More than it takes to reach the longest pause. */
const DEATHS_KEPT = 10

/** What is left to see of a process that ended by itself. */
export interface Remains {
  /** Null if its tmux server is gone and recorded nothing, as after a reboot. */
  exit: Exit | null
  screen: string
  /** The adapter's own account, where it has one. */
  explanation: string | null
}

interface Deceased extends Pick<PeerConfig, 'presence'> {
  kind: Runtime['kind']
  wasReady: boolean
  deaths: number[]
}

export type Outcome =
  | { type: 'exited' }
  | { type: 'failed'; reason: string }
  | { type: 'crashed'; reason: string; deaths: number[] }

/** What becomes of a peer whose process has ended by itself. */
export function outcomeOf(peer: Deceased, remains: Remains): Outcome {
  const { exit, screen, explanation } = remains
  if (!exit) {
    const reason = 'Its processes ended while no engine ran.'
    return { type: 'crashed', reason, deaths: peer.deaths }
  }

  const cutShort = peer.kind !== 'program' && !peer.wasReady
  // A router has no reason to end, so it is started again whatever its status.
  if (exit.status === 0 && !cutShort && peer.kind !== 'router') return { type: 'exited' }
  const reason = [explanation, describeExit(exit, cutShort)].filter(Boolean).join(' ')
  const failed = (why: string): Outcome => ({ type: 'failed', reason: withLastLines(why, screen) })
  if (cutShort && explanation) return { type: 'failed', reason: explanation }
  // One that refuses to start would refuse again.
  if (cutShort && exit.status !== null) return failed(reason)
  // To run a program twice may do harm, so that takes the owner's word or an end that was not its own.
  if (peer.kind === 'program' && peer.presence !== 'always-on' && !wentWithTmux(exit))
    return failed(reason)

  // One that seems to come later is from before the clock was set back, by nobody knows how much.
  const earlier = peer.deaths.filter((at) => at <= exit.at)
  const wasWell = exit.at - (earlier.at(-1) ?? 0) >= RESTARTS.wellAfterMs
  const deaths = [...(wasWell ? [] : earlier), exit.at].slice(-DEATHS_KEPT)
  if (deaths.filter((at) => exit.at - at <= RESTARTS.withinMs).length >= RESTARTS.deaths) {
    const minutes = RESTARTS.withinMs / MINUTE_MS
    return failed(`It died ${RESTARTS.deaths} times in ${minutes} minutes. ${reason}`)
  }
  return { type: 'crashed', reason, deaths }
}

/** The earliest time for a start that the owner did not ask for. */
export function pauseEnd(deaths: number[], now: number): number {
  const pause = Math.min(RESTARTS.firstPauseMs * 2 ** (deaths.length - 1), RESTARTS.longestPauseMs)
  return Math.max(now, Math.min(deaths.at(-1) ?? 0, now) + pause)
}

export function withLastLines(reason: string, screen: string): string {
  const lines = screen.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line))
  return lines.length > 0
    ? `${reason} Last lines: ${excerpt(lines.slice(-3).join(' | '), 300)}`
    : reason
}

function wentWithTmux({ status, signal }: Exit): boolean {
  return status === null && signal === null
}

function describeExit(exit: Exit, cutShort: boolean): string {
  if (wentWithTmux(exit)) return 'Its tmux server or pane went away.'
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with status ${exit.status}`
  return `It ${how}${cutShort ? ' before it was ready' : ''}.`
}

/** A reason without what it quotes of the screen. */
export function withoutLastLines(reason: string): string {
  return reason.replace(/ Last lines: .*/s, '')
}
