import { z } from 'zod'
import { Rule } from './rule'
import { countOf } from './wording'

export const Contents = z.object({
  peers: z.number(),
  rules: z.number(),
  messages: z.number(),
  requests: z.number(),
})
export type Contents = z.infer<typeof Contents>

/** A checked copy of the database. */
export const Backup = z.object({
  /** Of its file. */
  name: z.string(),
  at: z.number(),
  /** `upgrade` is before a migration. */
  reason: z.enum(['regular', 'manual', 'upgrade']),
  bytes: z.number(),
  /** Null if it cannot be read. */
  contents: Contents.nullable(),
})
export type Backup = z.infer<typeof Backup>

/** One time that the database was found damaged. */
export const Incident = z.object({
  at: z.number(),
  cause: z.string(),
  /** Where the file is now. Null if nothing was left of it. */
  setAside: z.string().nullable(),
  /** The last good one before that. */
  backup: Backup.nullable(),
})
export type Incident = z.infer<typeof Incident>

/** What can be brought back. It stands until the owner restores or declines. */
export const Offer = z.object({
  /** Oldest first. There are several if damage came again before an answer. */
  incidents: z.array(Incident).min(1),
  /** Not in force. Each comes back only if the owner chooses it. */
  allowRules: z.array(Rule),
  /** The names of peers that were found running with no record, and so have default settings. */
  guessed: z.array(z.string()),
})
export type Offer = z.infer<typeof Offer>

export const StoreStatus = z.object({
  diskFull: z.boolean(),
  offer: Offer.nullable(),
  /** Why the latest restore changed nothing, if so. */
  restoreFailure: z.string().nullable(),
})
export type StoreStatus = z.infer<typeof StoreStatus>

/** What a restore has added. */
export const Restored = Contents.extend({
  /** Of the messages, those that were still waiting. They are `failed` until the owner retries them. */
  undelivered: z.number(),
})
export type Restored = z.infer<typeof Restored>

export function describeContents({ peers, rules, messages, requests }: Contents): string {
  const first = [countOf(peers, 'peer'), countOf(rules, 'rule'), countOf(messages, 'message')]
  return `${first.join(', ')} and ${countOf(requests, 'request')}`
}

const UNITS = [
  { ms: 24 * 3_600_000, noun: 'day' },
  { ms: 3_600_000, noun: 'hour' },
  { ms: 60_000, noun: 'minute' },
]

/** To follow "made": `3 hours ago`. */
export function describeAge(at: number, now: number): string {
  const unit = UNITS.find(({ ms }) => now - at >= ms)
  return unit ? `${countOf(Math.floor((now - at) / unit.ms), unit.noun)} ago` : 'just now'
}

export function describeDamage({ cause, setAside }: Incident): string {
  const fate = setAside ? `It is set aside as ${setAside}.` : 'Nothing was left to set aside.'
  return `The database was damaged (${cause}). ${fate}`
}

export function describeBackup({ backup, setAside }: Incident, now: number): string {
  if (!backup?.contents)
    return `There is no backup${setAside ? ', but part of the damaged file may be legible' : ''}.`
  return `The last backup was made ${describeAge(backup.at, now)}, and holds ${describeContents(backup.contents)}.`
}

export function describeGuessed(names: string[]): string {
  return `No record was left of ${names.join(', ')}, found running. Check their settings, which are now the defaults.`
}

export function describeRestored(restored: Restored): string {
  const doubt = ` ${countOf(restored.undelivered, 'message')} that had not arrived may have arrived since, and will not be sent unless you retry.`
  return `Restored ${describeContents(restored)}.${restored.undelivered > 0 ? doubt : ''}`
}
