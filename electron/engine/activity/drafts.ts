import { type Approval, wishOf } from '#shared/approval'
import { describeOutcome, endingOf } from '#shared/audit'
import type { Message } from '#shared/message'
import { type Exit, OWNER, PeerId } from '#shared/peer'
import type { Notice } from '#shared/protocol/events'
import { excerpt } from '#shared/visible-text'
import type { EndCause, Ending } from '../lifecycle/runs'
import type { Draft } from './journal'

const MAX_SUMMARY = 1000
const MAX_DETAIL = 400
const HOUR_MS = 3_600_000

/** Whose event it is. */
export type About = Pick<Draft, 'peer' | 'peerName'>
export const NOBODY: About = { peer: null, peerName: null }

type Fields = Pick<Draft, 'key' | 'at' | 'kind' | 'event' | 'summary'> & Partial<Draft>

function draft(fields: Fields): Draft {
  return {
    ...NOBODY,
    otherPeer: null,
    subject: null,
    ...fields,
    summary: excerpt(fields.summary, MAX_SUMMARY),
    detail: excerpt(fields.detail ?? '', MAX_DETAIL),
  }
}

export function launchDraft(about: About, launch: string, at: number, detail: string): Draft {
  return draft({
    ...about,
    at,
    detail,
    key: `${launch} started`,
    subject: launch,
    kind: 'launch',
    event: 'started',
    summary: 'started',
  })
}

const CAUSES: Record<EndCause, string> = {
  idle: 'went to sleep, as it was idle',
  done: 'went to sleep, as its turn was done',
  slept: 'was put to sleep',
  stopped: 'was stopped',
  replaced: 'ended, to start again',
  exited: 'exited',
  crashed: 'crashed',
  failed: 'failed',
}

function describeExit(exit: Exit | null): string {
  if (exit?.signal) return `Ended by ${exit.signal}`
  return typeof exit?.status === 'number' ? `Status ${exit.status}` : ''
}

export function exitDraft(about: About, launch: string | null, at: number, ending: Ending): Draft {
  const { cause, exit, reason } = ending
  return draft({
    ...about,
    at,
    key: launch && `${launch} ended`,
    subject: launch,
    kind: 'exit',
    event: cause,
    summary: CAUSES[cause],
    // The signals with which Muster itself ends a peer say nothing.
    detail: reason ?? (cause === 'exited' ? describeExit(exit) : ''),
  })
}

/** All that has happened to a request so far. */
export function approvalDrafts(approval: Approval): Draft[] {
  const { id, peer, peerName, askedAt, outcome, summary: detail } = approval
  const common = { kind: 'approval', peer, peerName, subject: id, detail } as const
  const asked = { key: `${id} asked`, at: askedAt, event: 'asked', summary: wishOf(approval) }
  const settled = outcome && {
    key: `${id} settled`,
    at: Math.max(outcome.at, askedAt),
    event: endingOf(outcome),
    summary: `had its request ${describeOutcome(outcome)}`,
  }
  return [asked, ...(settled ? [settled] : [])].map((step) => draft({ ...common, ...step }))
}

/** All that has happened to a message so far. Sending is the sender's event, the rest the other's. */
export function mailDrafts(message: Message, now: number): Draft[] {
  const { id, status, control, topic, body } = message
  const from = message.sender === OWNER ? 'you' : message.from
  const to = message.recipient === OWNER ? 'you' : message.to
  const party = (peer: string, peerName: string): About | null =>
    PeerId.safeParse(peer).success ? { peer, peerName } : null
  const sender = party(message.sender, from)
  const recipient = party(message.recipient, to)
  const ends = (near: About | null, far: About | null): Partial<Draft> => ({
    ...(near ?? far),
    otherPeer: near && (far?.peer ?? null),
  })
  const what = control ? `a ${control} request` : 'a message'
  // Each follows the name of the entry's peer, where it has one.
  const [bySender, byRecipient] = [`sent ${to} ${what}`, `was sent ${what} by ${from}`]
  const sending = sender ? bySender : recipient ? byRecipient : `${from} ${bySender}`
  const detail = topic ? `${topic}: ${body}` : body
  const common = { kind: 'mail', subject: id, detail } as const
  const sent = draft({
    ...common,
    ...ends(sender, recipient),
    key: `${id} sent`,
    at: message.sentAt,
    event: 'sent',
    summary: sending,
  })
  if (status !== 'delivered' && status !== 'failed') return [sent]
  const got = `${status === 'failed' ? 'did not get' : 'got'} ${what} from ${from}`
  const reached = `${status === 'failed' ? 'did not reach' : 'reached'} ${to} with ${what}`
  const arrival = recipient ? got : sender ? reached : `${to} ${got}`
  // A failover delivers a message again, with its attempts counted afresh.
  const round = message.deliveredAt ?? message.attempts
  const settled = draft({
    ...common,
    ...ends(recipient, sender),
    key: `${id} ${status} ${round}`,
    at: message.deliveredAt ?? now,
    event: status,
    summary: arrival,
    detail: status === 'failed' ? (message.reason ?? detail) : detail,
  })
  return [sent, settled]
}

/** Trouble with the machine is told again at each start, so the same words count once an hour. */
export function noticeDraft(about: About, { text, at }: Notice): Draft {
  const key = about.peer ? null : `notice ${Math.floor(at / HOUR_MS)} ${excerpt(text, MAX_SUMMARY)}`
  return draft({ ...about, key, at, kind: 'notice', event: 'notice', summary: text })
}

export function switchDraft(on: boolean, at: number): Draft {
  const state = on ? 'on' : 'off'
  const summary = `Recording was turned ${state}.`
  return draft({ key: null, at, kind: 'notice', event: `recording-${state}`, summary })
}
