import { randomBytes } from 'node:crypto'
import { Serial } from '#shared/serial'
import type { SessionContext } from '../contract'
import type { Courier, Handover, OutgoingMessage, Trace } from '../courier'
import { Message } from './api'
import { type Channel, nullIfMissing } from './channel'
import type { LaunchFiles, Parcel } from './launch-files'
import type { Observer } from './observer'
import type { Voice } from './voice'

export interface CourierParts {
  report: SessionContext['report']
  files: LaunchFiles
  channel: Channel
  observer: Observer
  voice(session: string): Promise<Voice>
}

/**
 * Hands over messages by HTTP, which touches neither a draft nor a dialog.
 *
 * OpenCode accepts a prompt before it stores it, so the receipt is the stored text. The ids for
 * that are chosen and saved first: a later engine looks them up, and sends what never arrived.
 */
export class HttpCourier implements Courier {
  readonly #parts: CourierParts
  readonly #sending = new Serial()

  constructor(parts: CourierParts) {
    this.#parts = parts
    parts.observer.on('stored', (part) => {
      const parcel = parts.files.parcel.read()
      if (parcel?.partID === part) this.#confirm(parcel)
    })
  }

  deliver(message: OutgoingMessage, committing: () => void): Promise<Handover> {
    const { observer, files, voice } = this.#parts
    return this.#sending.run(async (): Promise<Handover> => {
      observer.follow()
      const session = observer.whereabouts?.session
      if (!observer.connected || !session) return { type: 'held', reason: 'its channel is down' }
      // Stored now, it would come before the reply to the other, and look answered by it.
      if (observer.turn.unanswered) return { type: 'held', reason: 'an earlier prompt goes first' }
      const spoken = await voice(session).catch(nullIfMissing)
      if (!spoken) return { type: 'held', reason: 'its conversation was deleted; clear it' }
      const ids = { messageID: newId('msg'), partID: newId('prt') }
      const parcel = { message: message.id, session, text: message.text, ...ids }
      // In this order, a crash between the two loses the message openly instead of doubling it.
      committing()
      files.parcel.write(parcel)
      await this.#send(parcel, spoken)
      return { type: 'sent' }
    })
  }

  async trace(): Promise<Trace> {
    return 'unsure'
  }

  /** Finishes a delivery that the end of an engine, or of the channel, cut short. */
  recover(): Promise<void> {
    const { files, channel, voice } = this.#parts
    return this.#sending.run(async () => {
      const parcel = files.parcel.read()
      if (!parcel) return
      const stored = await channel
        .get(`/session/${parcel.session}/message/${parcel.messageID}`, Message)
        .catch(nullIfMissing)
      if (stored?.parts.some(({ id }) => id === parcel.partID)) return this.#confirm(parcel)
      const spoken = await voice(parcel.session).catch(nullIfMissing)
      if (spoken) await this.#send(parcel, spoken)
    })
  }

  /** With the part's id given too, a repeat replaces the text instead of adding to it. */
  async #send({ session, messageID, partID, text }: Parcel, voice: Voice): Promise<void> {
    const prompt = { ...voice, messageID, parts: [{ id: partID, type: 'text', text }] }
    await this.#parts.channel.post(`/session/${session}/prompt_async`, prompt)
  }

  #confirm({ message }: Parcel): void {
    this.#parts.report({ type: 'received', message })
    this.#parts.files.parcel.clear()
  }
}

/** In OpenCode's own form, which sorts by time: 48 bits of clock and counter, then noise. */
function newId(prefix: string): string {
  const clock = BigInt.asUintN(48, BigInt(Date.now()) << 12n)
  return `${prefix}_${clock.toString(16).padStart(12, '0')}${randomBytes(7).toString('hex')}`
}
