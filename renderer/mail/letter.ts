import { EVERYONE, Letter, MAX_ATTACHMENTS, type Party } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { asSentence, countOf } from '#shared/wording'
import type { Option } from '../controls/Picker'

/** A letter as the owner types it. */
export interface Draft {
  /** Ids, `@ROLE` and `@all`. */
  to: string[]
  topic: string
  body: string
  attachments: string[]
  wantsResult: boolean
  answers: { id: string; excerpt: string } | null
}

export const EMPTY_DRAFT: Draft = {
  to: [],
  topic: '',
  body: '',
  attachments: [],
  wantsResult: false,
  answers: null,
}

/** Refuses in words that suit the box. */
export function letterOf({ to, topic, body, attachments, wantsResult, answers }: Draft): Letter {
  const letter = { to, body, attachments, wantsResult, topic: topic.trim() || undefined }
  const [issue] = Letter.safeParse(letter).error?.issues ?? []
  if (!issue) return { ...letter, answers: answers?.id }
  const problems: Record<PropertyKey, string | false> = {
    topic: `the topic is ${issue.message}`,
    attachments:
      attachments.length > MAX_ATTACHMENTS &&
      `${issue.message} attachments, and this has ${attachments.length}`,
  }
  throw new Refusal('invalid', asSentence(problems[issue.path[0] ?? ''] || issue.message))
}

export const takesMail = ({ kind }: Party): boolean => kind === 'peer' || kind === 'guest'

export function addressesOf(parties: Party[]): Option[] {
  const reachable = parties.filter(takesMail)
  const roles = reachable.flatMap((party) => party.roles).sort()
  return [
    ...reachable.map(({ id, name, kind, description }) => ({
      value: id,
      label: name,
      hint: description || (kind === 'guest' ? 'guest' : ''),
    })),
    ...[...new Set(roles)].map((role) => ({
      value: `@${role}`,
      label: `@${role}`,
      hint: countOf(roles.filter((other) => other === role).length, 'peer'),
    })),
    { value: EVERYONE, label: EVERYONE, hint: 'every agent and guest' },
  ]
}
