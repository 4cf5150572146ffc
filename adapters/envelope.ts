import { OWNER } from '#shared/peer'
import type { OutgoingMessage } from './contract'

const OPENING = /^\[from [a-z][a-z0-9-]*, message (m_[0-9a-f]+)\]\s/m
const EVERY_OPENING = new RegExp(OPENING.source, 'gm')

/**
 * A message as its recipient reads it. The opening line carries the id for the receipt, and keeps
 * a body that starts with `!` or `/` from being run. A peer's words are quoted line by line, so
 * that they cannot pass for the opening of a message from someone else.
 */
export function envelope({ id, from, body }: OutgoingMessage): string {
  const text = from === OWNER ? body : body.trimEnd().replace(/^/gm, '> ')
  return `[from ${from}, message ${id}]\n${text.trimEnd()}`
}

/** The id of the message that a prompt is, if it is one. */
export function messageIdIn(prompt: string): string | null {
  return OPENING.exec(prompt)?.[1] ?? null
}

export function withoutEnvelope(prompt: string): string {
  return prompt.replace(EVERY_OPENING, '')
}
