import { wordsOf } from '#shared/activity'
import type { Correspondence, Heading } from '#shared/message'
import { OWNER } from '#shared/peer'

/** The ids of two parties, in order. */
export type Pair = [string, string]

export const pairOf = (one: string, other: string): Pair =>
  one < other ? [one, other] : [other, one]

export const keyOf = (pair: Pair): string => pair.join(' ')

export const keyOfMessage = ({ sender, recipient }: Heading): string =>
  keyOf(pairOf(sender, recipient))

/** Most urgent first. */
export const FLAGS = ['held', 'unread', 'failed', 'waiting', 'owed'] as const
export type Flag = (typeof FLAGS)[number]

export interface Conversation extends Pick<Correspondence, 'sides' | 'latest'> {
  key: string
  pair: Pair
  title: string
  total: number
  /** Only those that apply, most urgent first. */
  flags: { flag: Flag; count: number; words: string }[]
}

export const nameFor = (id: string, name: string): string => (id === OWNER ? 'you' : name)

export function conversationsOf(all: Correspondence[], unread: Heading[]): Conversation[] {
  const unreadIn = new Map<string, number>()
  for (const key of unread.map(keyOfMessage)) unreadIn.set(key, (unreadIn.get(key) ?? 0) + 1)
  return all.map(({ sides, latest, held, failed, waiting, owed }) => {
    const pair = pairOf(sides[0].id, sides[1].id)
    const key = keyOf(pair)
    const unseen = unreadIn.get(key) ?? 0
    const counts = { held: Number(held), unread: unseen, failed, waiting: waiting - unseen, owed }
    const flags = FLAGS.filter((flag) => counts[flag] > 0).map((flag) => ({
      flag,
      count: counts[flag],
      words: flag === 'held' ? flag : `${counts[flag].toLocaleString('en')} ${flag}`,
    }))
    const others = sides.filter(({ id }) => id !== OWNER).map(({ name }) => name)
    const title = [...others.toSorted(), ...(others.length < 2 ? ['you'] : [])].join(' and ')
    return { key, pair, sides, latest, title, flags, total: sides[0].sent + sides[1].sent }
  })
}

/** Those of any of the chosen parties in which every word of the query occurs. */
export function matching(all: Conversation[], chosen: string[], query: string): Conversation[] {
  const words = wordsOf(query)
  return all.filter(({ pair, title, flags, latest }) => {
    if (chosen.length > 0 && !pair.some((id) => chosen.includes(id))) return false
    const text = [title, ...flags.map(({ flag }) => flag), latest.topic, latest.excerpt]
      .join(' ')
      .toLowerCase()
    return words.every((word) => text.includes(word))
  })
}
