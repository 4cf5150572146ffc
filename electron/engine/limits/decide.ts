import type { SessionEvent } from '#adapters/contract'
import { describeReset } from '#shared/limit'
import type { Heading } from '#shared/message'
import { activityOf, isRunning, MUSTER, OWNER, type PeerStatus } from '#shared/peer'
import type { FailedOver, Setback, Stall } from './setback'

/** APIs state a reset to the second, and a request on that very second may still be refused. */
export const RESET_SLACK_MS = 2000

export interface Situation {
  setback: Setback
  status: PeerStatus
  /** Null while it has no processes. */
  launch: string | null
  /** It has a second runtime, and the message that it is stalled on may go there. */
  mayFailOver: boolean
  /** Mail could be delivered to it now. */
  hasMail: boolean
  ephemeral: boolean
}

export type Step =
  /** The limit no longer concerns it. */
  | { type: 'forget' }
  /** The only session that had this message has ended, and never began it. */
  | { type: 'write-off'; stall: Stall; message: string }
  /** The reset has come. With `prompt`, nothing else would make the agent go on. */
  | { type: 'release'; stall: Stall; prompt: boolean }
  | { type: 'fail-over'; stall: Stall }
  | { type: 'hand-over'; failedOver: FailedOver }
  /** With `taken`, the second runtime has done something about the message. */
  | { type: 'go-back'; failedOver: FailedOver; taken: boolean }
  | { type: 'wait'; until: number }

/** The stall after an event of a launch. */
export function stallAfter(stall: Stall | null, launch: string, event: SessionEvent): Stall | null {
  if (event.type === 'limit' && event.limit) {
    const { limit, retrying, unbegun } = event
    const released = stall?.limit.resetsAt === limit.resetsAt && stall.released
    return { limit, launch, retrying, unbegun, released }
  }
  // A later launch knows nothing of the limit, so only an answer from the model ends it.
  const ends = stall?.launch === launch ? 'limit' : 'replied'
  return event.type === ends ? null : stall
}

export function nextStep(situation: Situation, now: number): Step | null {
  const { stall, failedOver } = situation.setback
  if (failedOver) return whileFailedOver(failedOver, situation, now)
  return stall && whileStalled(stall, situation, now)
}

function whileStalled(stall: Stall, situation: Situation, now: number): Step | null {
  const { status, launch, mayFailOver } = situation
  const sameLaunch = stall.launch === launch
  const until = stall.released ? null : resetOf(stall)
  if (situation.ephemeral && !sameLaunch && stall.unbegun && stall.limit.resetsAt === null)
    return { type: 'write-off', stall, message: stall.unbegun }
  // Were this forgotten in its sleep, each held message would wake it only to be refused.
  const loggedOut = stall.limit.cause === 'login' && launch === null
  if (status.state === 'stopped' || (!sameLaunch && until === null && !loggedOut))
    return { type: 'forget' }
  if (mayFailOver) return { type: 'fail-over', stall }
  if (until === null) return null
  if (now < until) return { type: 'wait', until }
  return { type: 'release', stall, prompt: !(sameLaunch && stall.retrying) }
}

function whileFailedOver(failedOver: FailedOver, situation: Situation, now: number): Step | null {
  const { status, hasMail, ephemeral, setback } = situation
  const { stall } = setback
  const until = resetOf(failedOver.stall)
  const reset = until !== null && now >= until
  const taken = failedOver.handed && stall?.unbegun !== failedOver.stall.unbegun
  const goBack: Step = { type: 'go-back', failedOver, taken }
  if (!failedOver.handed) {
    if (status.state === 'live') return { type: 'hand-over', failedOver }
    if (status.state !== 'starting') return goBack
    // A dialog that nobody answers, such as a login, must not keep it past the reset.
    if (status.activity !== 'needs-you' || until === null) return null
    return reset ? goBack : { type: 'wait', until }
  }
  if (!isRunning(status) && (status.state !== 'asleep' || until === null || reset)) return goBack
  const stuck = stall !== null && isHopeless(stall)
  if (!taken && (stuck || reset)) return goBack
  const atRest = activityOf(status) === 'idle' || (stuck && activityOf(status) === 'limited')
  // An ephemeral peer is about to sleep, and must not take its next message in an old session.
  if (reset && atRest && !hasMail && !ephemeral) return goBack
  // The second runtime can be limited too.
  const own = stall && whileStalled(stall, situation, now)
  if (own && own.type !== 'wait') return own
  const times = [own?.until, reset ? null : until].filter((time) => typeof time === 'number')
  return times.length > 0 ? { type: 'wait', until: Math.min(...times) } : null
}

/** Waiting will not end it. */
function isHopeless({ limit, retrying }: Stall): boolean {
  return limit.cause === 'login' || (!retrying && limit.resetsAt === null)
}

function resetOf({ limit }: Stall): number | null {
  return limit.resetsAt && limit.resetsAt + RESET_SLACK_MS
}

/** Of the message that tells a first runtime what the second has taken. It wakes nobody. */
export const NOTE_TOPIC = 'failover'

export function isFailoverNote({ sender, topic }: Pick<Heading, 'sender' | 'topic'>): boolean {
  return sender === MUSTER && topic === NOTE_TOPIC
}

/** Why a queued message must wait, if it must. */
export function holdFor(
  {
    setback: { stall, failedOver },
    status,
    mayFailOver,
  }: Pick<Situation, 'setback' | 'status' | 'mayFailOver'>,
  message: Pick<Heading, 'sender' | 'topic'>,
  now: number,
): string | null {
  if (mayFailOver || failedOver?.handed === false) return 'it is changing to its second runtime'
  if (isFailoverNote(message) && (failedOver || !isRunning(status)))
    return 'it can wait for the next start'
  if (!stall || message.sender === MUSTER) return null
  const { cause, resetsAt } = stall.limit
  if (resetsAt && !stall.released) return `its limit resets ${describeReset(resetsAt, now)}`
  // The owner's own message is how to find out that the login works again.
  return cause === 'login' && message.sender !== OWNER ? 'its login is refused' : null
}
