import type { Entry } from '#shared/history'
import type { Spent } from '#shared/usage'
import type { Conversation, Environment } from './contract'

export interface TranscriptSource {
  conversation: Conversation
  /** The peer's environment, which says where a conversation with no `transcript` is kept. */
  env: Environment
}

/** What one request to the model used. One that is read again replaces the one with its key. */
export interface Spending extends Spent {
  /** Unique among all of the runtime's sessions, so that a copy in a fork counts once. */
  key: string
  at: number
}

export interface TranscriptBatch {
  entries: Entry[]
  /** With what its subagents used. */
  spendings: Spending[]
  /** After the latest request of the batch that was not a subagent's. Null if it has none. */
  context: { tokens: number; window: number | null } | null
  /** Where to go on from. It is stored, and means something only to this adapter. */
  cursor: string
  /** There is more to read at once. */
  more: boolean
}

/**
 * Reads a runtime's own record of a conversation, whether or not the peer runs. It is called on a
 * thread of its own, so it may block.
 */
export interface Transcripts {
  /** A few megabytes at most of what came after `cursor`. Null if the record is not there. */
  read(source: TranscriptSource, cursor: string | null): TranscriptBatch | null
}

export const COMPACTED = 'The conversation was compacted.'

/** The text of a call that is no command: a line for each field of its input. */
export function inputText(input: Record<string, unknown>): string {
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n')
}
