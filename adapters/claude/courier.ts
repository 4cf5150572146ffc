import { setImmediate as yieldThread } from 'node:timers/promises'
import type { Conversation } from '../contract'
import type { Courier, Handover, OutgoingMessage, Trace } from '../courier'
import { messagesIn } from '../envelope'
import { readJsonLines } from '../json-lines'
import { spellOutInvisible } from './invisible'
import type { Observer } from './observer'
import { rowsOf, stepsOf } from './records'
import type { Typist } from './typist'

/** A transcript is searched on the thread that carries pane bytes, so a little at a time. */
const SEARCH_BYTES = 256 * 1024

/** Pastes messages at Claude's prompt. The `UserPromptSubmit` hook gives their receipts. */
export class ClaudeCourier implements Courier {
  readonly #observer: Observer
  readonly #typist: Typist
  readonly #commanded: () => boolean

  constructor(observer: Observer, typist: Typist, commanded: () => boolean) {
    this.#observer = observer
    this.#typist = typist
    this.#commanded = commanded
  }

  async deliver({ id, text }: OutgoingMessage, committing: () => void): Promise<Handover> {
    if (this.#commanded()) return { type: 'held', reason: 'a command goes first', retryMs: 500 }
    const proof = this.#observer.unconfirmed.proofOf(id)
    return this.#typist.enter(`${spellOutInvisible(text)}\n`, committing, proof)
  }

  async trace(id: string, conversation: Conversation | null): Promise<Trace> {
    const observer = this.#observer
    // This also waits for a delivery that is under way.
    await this.#typist.tidy()
    observer.look()
    if (observer.unconfirmed.lastConfirmed === id) return 'arrived'
    if (observer.unconfirmed.has(id)) return 'unsure'
    const then = conversation?.transcript ? await search(conversation.transcript, id) : null
    const { transcript } = observer
    const elsewhere = transcript && transcript !== conversation?.transcript
    if (then || (elsewhere && (await search(transcript, id)))) return 'arrived'
    // Claude makes a transcript at the first prompt, so an unused conversation has none.
    return then === null && conversation?.used && conversation.transcript ? 'unsure' : 'absent'
  }
}

/** Whether the message was a prompt in this transcript. Null if there is no such file. */
async function search(path: string, id: string): Promise<boolean | null> {
  for (let offset = 0; ; await yieldThread()) {
    const lines = readJsonLines(path, offset, SEARCH_BYTES)
    if (!lines) return null
    const found = rowsOf(lines.records)
      .flatMap(stepsOf)
      .some(({ kind, text }) => kind === 'prompt' && messagesIn(text).some((m) => m.id === id))
    if (found || !lines.more) return found
    offset = lines.end
  }
}
