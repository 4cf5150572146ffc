import type { Conversation } from './contract'

export interface OutgoingMessage {
  id: string
  /** The whole envelope. It holds no control character but tab and line feed. */
  text: string
}

export type Handover =
  | { type: 'sent' }
  /** Tried again after the next event or output, and after `retryMs` if that is given. */
  | { type: 'held'; reason: string; retryMs?: number }

export function held(reason: string, retryMs?: number): Handover {
  return { type: 'held', reason, retryMs }
}

export type Trace =
  /** The runtime's record has it. */
  | 'arrived'
  /** It is not in the record and can no longer get there, so to send it again is safe. */
  | 'absent'
  /** It may be on its way, or the record cannot be read now. */
  | 'unsure'

/**
 * Gives messages to an agent, between its turns only. A delivery never answers a dialog, never
 * sends or loses a draft, and is never read as a command. Its receipt is the event `received`.
 */
export interface Courier {
  /** Calls `committing` just before the step that must not happen twice. If that throws, it stops. */
  deliver(message: OutgoingMessage, committing: () => void): Promise<Handover>
  /**
   * Looks for a message that was committed and has no receipt. `conversation` is the one that the
   * peer was in then, which may have been in an earlier launch or under an earlier engine.
   */
  trace(id: string, conversation: Conversation | null): Promise<Trace>
}
