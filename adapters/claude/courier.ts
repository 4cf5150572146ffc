import type { Conversation } from '../contract'
import { type Courier, type Handover, held, type OutgoingMessage, type Trace } from '../courier'
import { messagesIn } from '../envelope'
import { searchJsonLines } from '../json-lines'
import { spellOutInvisible } from './invisible'
import type { Observer } from './observer'
import { rowsOf, stepsOf } from './records'
import type { Typist } from './typist'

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
    if (this.#commanded()) return held('a command goes first', 500)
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
function search(path: string, id: string): Promise<boolean | null> {
  return searchJsonLines(path, (records) =>
    rowsOf(records)
      .flatMap(stepsOf)
      .some(({ kind, text }) => kind === 'prompt' && messagesIn(text).some((m) => m.id === id)),
  )
}
