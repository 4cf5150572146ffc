import { stripVTControlCharacters } from 'node:util'
import { piecesOf } from '#adapters/envelope'
import { type Entry, MAX_ENTRY_CHARS, type Passage } from '#shared/history'

export type KeyedPassage = Omit<Passage, 'position'> & { key: string }

type Part = Pick<Passage, 'kind' | 'from' | 'text'>

/** What is kept of an entry: one passage, or one for each message of a prompt. */
export function passagesOf({ key, at, kind, tool, text }: Entry): KeyedPassage[] {
  const parts = kind === 'prompt' ? splitPrompt(text) : [{ kind, from: null, text }]
  return parts.map((part, index) => ({
    key: `${index} ${key}`,
    at,
    tool,
    ...part,
    ...capped(legible(part)),
  }))
}

/** An agent may merge messages that were queued, and what the owner typed, into one prompt. */
function splitPrompt(prompt: string): Part[] {
  return piecesOf(prompt).flatMap((piece): Part[] => {
    if (typeof piece !== 'string') return [{ kind: 'mail', from: piece.from, text: piece.body }]
    return piece.trim() === '' ? [] : [{ kind: 'prompt', from: null, text: piece.trim() }]
  })
}

/** A command's colours go. What a call holds stays as it is, since that is what ran. */
function legible({ kind, text }: Part): string {
  const plain = kind === 'result' ? stripVTControlCharacters(text) : text
  // SQLite's text ends at a NUL.
  return plain.replaceAll('\r\n', '\n').replaceAll('\0', '␀')
}

function capped(text: string): Pick<Passage, 'text' | 'omitted'> {
  if (text.length <= MAX_ENTRY_CHARS) return { text, omitted: 0 }
  const kept = text.slice(0, MAX_ENTRY_CHARS).replace(/[\ud800-\udbff]$/, '')
  return { text: kept, omitted: text.length - kept.length }
}
