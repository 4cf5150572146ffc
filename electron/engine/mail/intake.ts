import { statSync } from 'node:fs'
import { adapterFor } from '#adapters/registry'
import { CONSOLE } from '#shared/host'
import type { Letter, MailControl, Message, Party } from '#shared/message'
import { type Forwarded, MAX_FORWARDED_BYTES } from '#shared/parcel'
import { MUSTER, OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import type { Fleet } from '../fleet/fleet'
import { newId } from '../ids'
import type { Eventually } from '../store/disk'
import type { Attachments, Copy, Reach } from './attachments'
import type { Directory } from './directory'
import type { Guests } from './guests'
import type { PingPong } from './ping-pong'
import type { Draft, MailStore } from './store'

interface IntakeParts {
  store: MailStore
  fleet: Fleet
  guests: Guests
  directory: Directory
  attachments: Attachments
  pingPong: PingPong
  eventually: Eventually
  /** Returns once all that is stored would outlast a power cut. */
  persist(): Promise<void>
}

type Order = Pick<Letter, 'to' | 'key'> & { control: MailControl }

/** Checks what is sent, and stores it for every recipient or for none. */
export class Intake {
  readonly #parts: IntakeParts
  /** A letter must not overtake one whose attachments are still being copied. */
  readonly #turns = new Map<string, Serial>()

  constructor(parts: IntakeParts) {
    this.#parts = parts
  }

  send(from: string, letter: Letter): Promise<Message[]> {
    const { directory, attachments } = this.#parts
    const { to, attachments: paths = [], answers, ...content } = letter
    return this.#once(from, letter.key, (sender) => {
      const recipients = directory.resolve(to, from)
      const far = recipients.find(({ id }) => directory.hostOf(id))
      if (far && directory.hostOf(from === MUSTER ? OWNER : from))
        throw new Refusal('forbidden', `Only the console writes to ${far.name} as ${from}.`)
      const asker = answers ? this.#askerOf(answers, sender, recipients) : null
      const copies = recipients.map((recipient) => ({
        id: newId('m'),
        recipient,
        answers: recipient.id === asker ? (answers ?? null) : null,
      }))
      const store = (pathsOf: (copy: Copy) => string[]): Message[] =>
        this.#store({
          ...content,
          sender,
          copies: copies.map((copy) => ({ ...copy, attachments: pathsOf(copy) })),
        })
      if (paths.length === 0) return store(() => [])
      return attachments.enclose(paths, this.#reachOf(sender), copies, (pathsOf) => {
        const [sizes = []] = copies.map((copy) => pathsOf(copy).map((path) => statSync(path).size))
        if (far && sizes.reduce((sum, size) => sum + size, 0) > MAX_FORWARDED_BYTES)
          throw new Refusal(
            'invalid',
            `${far.name} is on another machine, so its attachments are limited to 4 MB in all. Use git.`,
          )
        return store(pathsOf)
      })
    })
  }

  /** Stores a letter from another machine, or gives why not. A machine writes only for its own parties. */
  async arrive(origin: string, letter: Forwarded): Promise<string | null> {
    const { store, directory, attachments } = this.#parts
    const { id, sender, from, topic, body, wantsResult, files } = letter
    const fixed = sender === OWNER || sender === MUSTER
    const impostor = fixed
      ? origin !== CONSOLE
      : directory.find(sender) && directory.hostOf(sender) !== origin
    if (impostor) return `${origin} cannot write as that sender`
    if (
      files.reduce((sum, { base64 }) => sum + Buffer.byteLength(base64, 'base64'), 0) >
      MAX_FORWARDED_BYTES
    )
      return 'its attachments are over 4 MB'
    const recipient = directory.find(letter.recipient)
    if (!recipient || directory.hostOf(recipient.id)) return 'its recipient was removed'
    const deaf = directory.whyDeaf(recipient)
    if (deaf) return deaf
    const question = letter.answers ? store.find(letter.answers) : undefined
    const answers =
      question?.recipient === sender && question.sender === recipient.id ? question.id : null
    const copy = { id, recipient, answers }
    const copies = [{ ...copy, attachments: await attachments.receive(copy, files) }]
    this.#store({
      sender: { id: sender, name: fixed ? sender : `${origin}/${from}` },
      topic,
      body,
      wantsResult,
      copies,
    })
    return null
  }

  control(from: string, { to, key, control }: Order): Promise<Message[]> {
    return this.#once(from, key, (sender) => {
      const recipients = this.#parts.directory.resolve(to, from)
      for (const recipient of recipients) this.#checkControl(sender, recipient, control)
      const copies = recipients.map((recipient) => ({ id: newId('m'), recipient }))
      return this.#store({ sender, key, control, body: '', copies })
    })
  }

  async #once(
    from: string,
    key: string | undefined,
    job: (sender: Party) => Message[] | Promise<Message[]>,
  ): Promise<Message[]> {
    const { store, directory, persist } = this.#parts
    const turns = this.#turns.get(from) ?? new Serial()
    this.#turns.set(from, turns)
    const messages = await turns.run(() => {
      const sender = directory.sender(from)
      const earlier = key ? store.sentWith(from, key) : []
      return earlier.length > 0 ? earlier.map((entry) => store.withBody(entry)) : job(sender)
    })
    await persist()
    return messages
  }

  #store(draft: Draft): Message[] {
    const { store, directory, pingPong, eventually } = this.#parts
    const messages = store.add(draft)
    // A person tires, so no chat with one goes on without end.
    const unattended = messages.filter(
      ({ sender, recipient }) => !directory.isPerson(sender) && !directory.isPerson(recipient),
    )
    // The message is stored, so an error now would only make its sender send it twice.
    for (const message of unattended) eventually(() => pingPong.count(message))
    return messages
  }

  #askerOf(id: string, sender: Party, recipients: Party[]): string {
    const { store, directory } = this.#parts
    const question = store.find(id)
    if (question?.recipient !== sender.id)
      throw new Refusal('not-found', `${sender.name} got no message ${id}, so cannot answer it.`)
    if (recipients.some((recipient) => recipient.id === question.sender)) return question.sender
    const asker = directory.find(question.sender)?.name ?? question.from
    throw new Refusal('invalid', `${id} came from ${asker}, so its result must go there too.`)
  }

  #checkControl(sender: Party, { id, name, runtime, host }: Party, control: MailControl): void {
    if (host)
      throw new Refusal(
        'forbidden',
        `${name} is on another machine, where no peer here can ${control} it.`,
      )
    const granted = this.#parts.fleet.find(sender.id)?.config.mayControl.includes(id)
    if (sender.kind !== 'owner' && !granted) {
      throw new Refusal(
        'forbidden',
        `${sender.name} may not ${control} ${name}. Only the owner can grant that.`,
      )
    }
    if (!runtime || !adapterFor(runtime).runtime.controls.includes(control))
      throw new Refusal('invalid', `${name} has no conversation to ${control}.`)
  }

  #reachOf({ id, kind }: Party): Reach {
    const { fleet, guests } = this.#parts
    if (kind === 'owner') return { folders: null, received: null }
    const config = fleet.find(id)?.config
    if (config?.approval === 'yolo') return { folders: null, received: id }
    if (config) return { folders: [config.cwd, ...config.writableRoots], received: id }
    const folder = guests.find(id)?.folder
    return { folders: folder ? [folder] : [], received: id }
  }
}
