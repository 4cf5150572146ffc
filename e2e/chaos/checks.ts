import type { Approval } from '#shared/approval'
import { describeOutcome, endingOf } from '#shared/audit'
import type { Heading } from '#shared/message'
import type { Peer } from '#shared/peer'
import type { Command, Entries, Letter } from './ledger'

export const INVARIANTS = {
  alive: 'no other agent died or stalled',
  back: 'a killed peer comes back',
  once: 'no acknowledged message or decision is lost or doubled',
  unapproved: 'nothing is approved by itself',
  screens: "screens equal tmux's",
  tidy: 'no process is left over',
} as const

export interface Finding {
  invariant: string
  evidence: string
  /** No waiting can undo it, as with a command that has run twice. */
  final: boolean
}

/** What is to be seen of the product, beside what the model has heard. */
interface Evidence {
  /** Each has its letter's token as its topic. */
  mail: Pick<Heading, 'topic' | 'status' | 'reason'>[]
  audit: Pick<Approval, 'content' | 'outcome'>[]
  runs(command: Command): number
}

export const soFar = (invariant: string, evidence: string): Finding => ({
  invariant,
  evidence,
  final: false,
})
const forGood = (invariant: string, evidence: string): Finding => ({
  invariant,
  evidence,
  final: true,
})

/** Every letter and command of the ledger, against what became of it. */
export function checkLedger(ledger: Entries, evidence: Evidence): Finding[] {
  return [
    ...ledger.commands.flatMap((command) => checkCommand(command, ledger, evidence) ?? []),
    ...ledger.letters.flatMap((letter) => checkLetter(letter, ledger, evidence) ?? []),
  ]
}

function checkLetter(letter: Letter, ledger: Entries, { mail }: Evidence): Finding | null {
  const { token, to, acknowledged } = letter
  const [stored, ...copies] = mail.filter(({ topic }) => topic === topicOf(letter))
  const heard = ledger.heard(token)
  const { once } = INVARIANTS
  if (copies.length > 0)
    return forGood(once, `${token} for ${to} is stored ${copies.length + 1} times`)
  if (heard > 1) return forGood(once, `${to}'s model got ${token} ${heard} times`)
  if (!stored) return acknowledged ? forGood(once, `${token} for ${to} is not stored`) : null
  const standing = `${stored.status}${stored.reason ? ` (${stored.reason})` : ''}`
  if (heard === 0) return soFar(once, `${to}'s model never got ${token}, which is ${standing}`)
  if (stored.status === 'delivered') return null
  return soFar(once, `${to}'s model got ${token}, which is still ${standing}`)
}

function checkCommand(command: Command, ledger: Entries, evidence: Evidence): Finding | null {
  const { token, peer, verdict, acknowledged, cutOff } = command
  const { once, unapproved } = INVARIANTS
  const name = `${peer}'s ${token}`
  const runs = evidence.runs(command)
  const records = evidence.audit.filter(({ content }) => content.includes(token))
  const outcome = records[0]?.outcome ?? null
  const allowed = records.some((record) => endingOf(record.outcome) === 'allowed')
  const state = verdict ? 'denied' : 'undecided'
  if (verdict !== 'allow' && runs > 0) return forGood(unapproved, `${name} ran, ${state}`)
  if (verdict !== 'allow' && allowed)
    return forGood(unapproved, `${name} is ${state}, and on record as allowed`)
  if (runs > 1) return forGood(once, `${name} ran ${runs} times`)
  if (records.length > 1) return forGood(once, `${name} is on record ${records.length} times`)

  const recorded = outcome?.type === 'decided' ? outcome.decision.verdict : null
  const fate = outcome ? describeOutcome(outcome) : records[0] ? 'waiting' : 'not on record'
  if (acknowledged && recorded !== verdict)
    return forGood(once, `"${verdict}" was acknowledged for ${name}, which is ${fate}`)
  if (recorded && !verdict) return forGood(once, `nobody answered ${name}, which is ${fate}`)
  if (cutOff) return records[0] && !outcome ? soFar(once, `${name} outlives its agent`) : null
  if (outcome && !recorded) return forGood(once, `${name} could not be answered: it was ${fate}`)
  if (!acknowledged) return null
  if (verdict === 'allow')
    return runs === 1 ? null : soFar(once, `${name} is allowed, and never ran`)
  const told = ledger.heard(command.reason)
  if (told > 1) return forGood(once, `the model was told ${told} times why ${name} is denied`)
  return told === 1 ? null : soFar(once, `the model was never told why ${name} is denied`)
}

/** A topic is in the envelope too, so it must not read as the token. */
export function topicOf({ token }: Letter): string {
  return token.replace('-', ' ')
}

/** Victims must be live under a new pid, and all others under their old one. */
export function checkPeers(
  before: Map<string, number>,
  now: Pick<Peer, 'name' | 'status'>[],
  victims: string[],
  isAlive: (pid: number) => boolean,
): Finding[] {
  return [...before].flatMap(([name, pid]) => {
    const status = now.find((peer) => peer.name === name)?.status
    const live = status?.state === 'live' ? status.pid : null
    const shown = `${name} is ${JSON.stringify(status ?? 'gone')}`
    if (victims.includes(name))
      return live && live !== pid && isAlive(live) ? [] : soFar(INVARIANTS.back, shown)
    if (!isAlive(pid)) return forGood(INVARIANTS.alive, `process ${pid} has ended, and ${shown}`)
    return live === pid ? [] : soFar(INVARIANTS.alive, `${shown}, though process ${pid} runs`)
  })
}

/** Blanks at the end of a row are not compared: tmux leaves them out. */
export function checkScreen(peer: string, window: string[], tmux: string[]): Finding[] {
  if (window.length !== tmux.length)
    return [
      soFar(INVARIANTS.screens, `${peer} has ${window.length} rows, and ${tmux.length} in tmux`),
    ]
  const row = tmux.findIndex((text, at) => text.trimEnd() !== window[at]?.trimEnd())
  if (row < 0) return []
  const [ours, theirs] = [window, tmux].map((rows) => JSON.stringify(rows[row]?.trimEnd()))
  return [soFar(INVARIANTS.screens, `${peer}'s row ${row + 1} is ${ours}, and ${theirs} in tmux`)]
}
