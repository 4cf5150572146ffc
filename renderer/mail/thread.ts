import type { Message } from '#shared/message'

/** The loaded end of a conversation, oldest first. */
export interface Thread {
  messages: Message[]
  /** There are older ones. */
  more: boolean
}

/** A page comes newest first, and is older than all that is loaded. */
export function withPage(thread: Thread | null, page: Thread): Thread {
  const known = thread?.messages ?? []
  const ids = new Set(known.map(({ id }) => id))
  const older = page.messages.filter(({ id }) => !ids.has(id)).reverse()
  return { messages: [...older, ...known], more: page.more }
}

/** A change to a message that is not loaded yet is left for its page to bring. */
export function withChange(thread: Thread, message: Message): Thread {
  const { messages, more } = thread
  const index = messages.findIndex(({ id }) => id === message.id)
  if (index >= 0) return { messages: messages.with(index, message), more }
  if (more && message.sentAt <= (messages[0]?.sentAt ?? 0)) return thread
  return { messages: [...messages, message], more }
}

const FOLDED_CHARACTERS = 1500
const FOLDED_LINES = 24

/** The start of a long body, or all of a short one. */
export function openingOf(body: string): string {
  const start = body.slice(0, FOLDED_CHARACTERS).split('\n', FOLDED_LINES).join('\n')
  if (body.length === start.length || !/\S/.test(body.slice(start.length))) return start
  return start.replace(/[\ud800-\udbff\r]$/, '')
}

const LONGEST_LINE = /.{1,1000}/gsu

/** An editor draws much more of one huge line than is in sight, so such a line is broken up. */
export function withShortLines(body: string): string {
  return body
    .split(/\r?\n/)
    .flatMap((line) => line.match(LONGEST_LINE) ?? '')
    .join('\n')
}
