import { EventEmitter } from 'node:events'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { type Api, GrammyError, InputFile } from 'grammy/web'
import type { Client } from '#shared/protocol/client'
import { messageOf } from '#shared/refusal'
import type { Device, Power } from '#shared/router'
import { log } from '../log'
import { asCaption, asMessage, type Button, fitsInMessage, type Post } from './cards'

/** Telegram's servers would fetch any address that an agent wrote. */
const NO_PREVIEW = { link_preview_options: { is_disabled: true } }
/** The user has blocked the bot, or is gone. */
const FORBIDDEN = 403

interface Sent {
  /** 0 if Telegram refused it, as when the user has blocked the bot. */
  message: number
  isFile: boolean
}

/**
 * The paired accounts, each of which is its own private chat, and what is sent to them. `trouble`
 * is said when that may have changed, and `heard` of each update from one of them.
 */
export class Chats extends EventEmitter<{ trouble: []; heard: [chat: number] }> {
  readonly #api: Api
  /** Of the chats whose last post was refused. */
  readonly #refusals = new Map<number, GrammyError>()
  #devices: Device[] = []

  constructor(api: Api) {
    super()
    this.#api = api
  }

  get trouble(): string | null {
    const [first] = this.#refusals
    if (!first) return null
    const [chat, { description }] = first
    return `Telegram refuses a message to ${this.deviceOf(chat)?.name ?? chat} (${description}). Write to the bot from there to go on.`
  }

  /** Nothing gets through to it until it is heard from. */
  isBlocked(chat: number): boolean {
    return this.#refusals.get(chat)?.error_code === FORBIDDEN
  }

  hear(chat: number): void {
    this.#forgetRefusal(chat)
    this.emit('heard', chat)
  }

  async refresh(engine: Client): Promise<void> {
    this.#devices = await engine.call('device.list', {})
    for (const chat of this.#refusals.keys()) if (!this.deviceOf(chat)) this.#forgetRefusal(chat)
  }

  deviceOf(chat: number): Device | undefined {
    return this.#devices.find(({ account }) => account === String(chat))
  }

  /** Those with any of these powers. */
  with(...powers: Power[]): (Device & { chat: number })[] {
    return this.#devices
      .filter((device) => powers.some((power) => device.powers.includes(power)))
      .map((device) => ({ ...device, chat: Number(device.account) }))
  }

  /** What is too long goes whole as a file, and the buttons go with that file. */
  async send(
    chat: number,
    post: Post,
    { buttons = [], silent = false }: { buttons?: Button[][]; silent?: boolean } = {},
  ): Promise<Sent> {
    const isFile = !fitsInMessage(post)
    const extras = { disable_notification: silent, ...keyboardOf(buttons) }
    const { text, entities } = asMessage(post)
    // Without the mark, some phones take UTF-8 for another encoding.
    const file = (): InputFile => new InputFile(Buffer.from(`\ufeff${post.quoted}\n`), 'whole.txt')
    const sent = await unlessRefused<{ message_id: number }>(
      isFile
        ? this.#api.sendDocument(chat, file(), { caption: asCaption(post), ...extras })
        : this.#api.sendMessage(chat, text, { entities, ...NO_PREVIEW, ...extras }),
      (refusal) => {
        this.#refusals.set(chat, refusal)
        this.emit('trouble')
      },
    )
    if (sent) this.#forgetRefusal(chat)
    return { message: sent?.message_id ?? 0, isFile }
  }

  /** These buttons replace those that it has. */
  async edit(
    chat: number,
    { message, isFile }: Sent,
    post: Post,
    buttons: Button[][] = [],
  ): Promise<void> {
    if (message === 0) return
    const { text, entities } = asMessage(post)
    await unlessRefused(
      isFile
        ? this.#api.editMessageCaption(chat, message, {
            caption: asCaption(post),
            ...keyboardOf(buttons),
          })
        : this.#api.editMessageText(chat, message, text, {
            entities,
            ...NO_PREVIEW,
            ...keyboardOf(buttons),
          }),
    )
  }

  async say(chat: number, text: string): Promise<void> {
    await unlessRefused(this.#api.sendMessage(chat, text, NO_PREVIEW))
  }

  async attach(chat: number, path: string): Promise<void> {
    const name = basename(path).replace(/[^\p{L}\p{N}._ -]/gu, '_')
    const bytes = await readFile(path).catch(() => null)
    const sent =
      bytes &&
      (await unlessRefused(
        this.#api.sendDocument(chat, new InputFile(bytes, name), { disable_notification: true }),
      ))
    if (!sent)
      await this.say(chat, `Its attachment ${name} could not be sent. Open it in the window.`)
  }

  #forgetRefusal(chat: number): void {
    if (this.#refusals.delete(chat)) this.emit('trouble')
  }
}

function keyboardOf(buttons: Button[][]): { reply_markup?: { inline_keyboard: Button[][] } } {
  return buttons.length > 0 ? { reply_markup: { inline_keyboard: buttons } } : {}
}

/** To try again would change nothing, and would hold up all the rest. */
export async function unlessRefused<T>(
  call: Promise<T>,
  onRefusal?: (refusal: GrammyError) => void,
): Promise<T | null> {
  try {
    return await call
  } catch (error) {
    if (!(error instanceof GrammyError)) throw error
    log(messageOf(error))
    onRefusal?.(error)
    return null
  }
}
