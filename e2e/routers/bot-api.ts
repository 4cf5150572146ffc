import { EventEmitter, once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { z } from 'zod'

export const TOKEN = '4242:stand-in_SECRET-0123456789'
const BOT = { id: 4242, is_bot: true, first_name: 'Fleet', username: 'fleet_bot' }

const Button = z.object({ text: z.string().min(1), callback_data: z.string().min(1).max(64) })
const Content = z.object({
  chat_id: z.coerce.number(),
  message_id: z.number().optional(),
  text: z
    .string()
    .trim()
    .min(1, 'message text is empty')
    .max(4096, 'message is too long')
    .optional(),
  caption: z.string().max(1024, 'message caption is too long').optional(),
  entities: z
    .array(z.object({ type: z.string(), offset: z.number(), length: z.number().min(1) }))
    .optional(),
  reply_markup: z.object({ inline_keyboard: z.array(z.array(Button)) }).optional(),
})

/** A message of the bot's, as its chat shows it now. */
interface Shown {
  id: number
  chat: number
  text: string
  buttons: z.infer<typeof Button>[]
  file: { name: string; text: string } | null
}

class Refused extends Error {
  constructor(
    readonly status: number,
    description: string,
    readonly parameters?: { retry_after: number },
  ) {
    super(description)
  }
}

async function fieldsOf(
  request: IncomingMessage,
): Promise<{ fields: Record<string, unknown>; file: Shown['file'] }> {
  const body = await buffer(request)
  const type = request.headers['content-type'] ?? ''
  if (!type.startsWith('multipart/'))
    return { fields: JSON.parse(body.toString() || '{}'), file: null }
  const boundary = /boundary=(.*)/.exec(type)?.[1] ?? ''
  const fields: Record<string, unknown> = {}
  let file: Shown['file'] = null
  for (const part of body.toString().split(`--${boundary}`)) {
    const [, head = '', text = ''] = /^(.*?)\r\n\r\n(.*)\r\n$/s.exec(part) ?? []
    const [name = '', fileName] = [/\bname="(.*?)"/, /filename="?([^"\r]*)/].map(
      (one) => one.exec(head)?.[1],
    )
    if (fileName) file = { name: fileName, text }
    else fields[name] = name === 'reply_markup' ? JSON.parse(text) : text
  }
  return { fields, file }
}

/**
 * Stands in for Telegram's Bot API on loopback, as its documentation describes it: the limits on
 * lengths, `retry_after`, and updates that stay until a poll with a higher offset confirms them.
 */
export class BotApi {
  readonly shown: Shown[] = []
  /** What the buttons' presses were answered with. */
  readonly answers: string[] = []
  /** Calls that came while it had asked to be left alone. */
  impatient = 0
  /** While false, it acts as if each poll's offset had never reached it. */
  confirming = true
  /** The users who have blocked the bot. */
  readonly blockers = new Set<number>()
  /** Calls that were refused for that. */
  forbidden = 0
  updates: { update_id: number }[] = []
  readonly #arrivals = new EventEmitter()
  readonly #server = createServer(async (request, response) => {
    const gone = new AbortController()
    response.once('close', () => gone.abort())
    try {
      const [, token, method = ''] = /^\/bot(.*)\/(\w+)$/.exec(request.url ?? '') ?? []
      if (token !== TOKEN) throw new Refused(401, 'Unauthorized')
      const { fields, file } = await fieldsOf(request)
      const result =
        method === 'getUpdates'
          ? await this.#poll(fields, gone.signal)
          : this.#act(method, fields, file)
      response.end(JSON.stringify({ ok: true, result }))
    } catch (error) {
      const { status, message, parameters } =
        error instanceof Refused ? error : new Refused(400, `Bad Request: ${error}`)
      response.statusCode = status
      response.end(
        JSON.stringify({ ok: false, error_code: status, description: message, parameters }),
      )
    }
  })
  #count = 1000
  #floodSeconds = 0
  #quietUntil = 0

  static async start(): Promise<BotApi> {
    const api = new BotApi()
    await once(api.#server.listen(0, '127.0.0.1'), 'listening')
    return api
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  close(): void {
    this.#server.close().closeAllConnections()
  }

  /** The next message is refused, with this `retry_after`. */
  flood(seconds: number): void {
    this.#floodSeconds = seconds
  }

  write(
    user: number,
    text: string,
    { replyTo, group }: { replyTo?: Shown; group?: number } = {},
  ): void {
    const command = /^\/\w+/.exec(text)?.[0]
    this.#add({
      message: {
        ...this.#message(group ?? user, ++this.#count),
        text,
        from: this.#user(user),
        entities: command ? [{ type: 'bot_command', offset: 0, length: command.length }] : [],
        reply_to_message: replyTo && this.#message(replyTo.chat, replyTo.id),
      },
    })
  }

  press(user: number, { chat, id, buttons }: Shown, label: string): void {
    const data = buttons.find(({ text }) => text === label)?.callback_data
    if (!data) throw new Error(`That message has no button ${label}.`)
    const message = this.#message(chat, id)
    this.#add({
      callback_query: {
        id: String(++this.#count),
        from: this.#user(user),
        chat_instance: '1',
        message,
        data,
      },
    })
  }

  #user(id: number): object {
    return { id, is_bot: false, first_name: 'User', username: `user${id}` }
  }

  #message(chat: number, id: number): object {
    const date = Math.floor(Date.now() / 1000)
    return { message_id: id, date, chat: { id: chat, type: chat < 0 ? 'group' : 'private' } }
  }

  #add(update: object): void {
    this.updates.push({ update_id: ++this.#count, ...update })
    this.#arrivals.emit('update')
  }

  async #poll(fields: Record<string, unknown>, signal: AbortSignal): Promise<object[]> {
    const offset = Number(fields.offset ?? 0)
    const due = (): BotApi['updates'] => this.updates.filter(({ update_id }) => update_id >= offset)
    if (this.confirming) this.updates = due()
    if (due().length === 0) {
      const limit = AbortSignal.any([
        signal,
        AbortSignal.timeout(Number(fields.timeout ?? 0) * 1000),
      ])
      await once(this.#arrivals, 'update', { signal: limit }).catch(() => {})
    }
    return due().slice(0, 100)
  }

  #act(method: string, fields: Record<string, unknown>, file: Shown['file']): unknown {
    if (method === 'getMe') return BOT
    if (method === 'setMyCommands') return true
    const early = Date.now() < this.#quietUntil
    if (early) this.impatient++
    else if (this.#floodSeconds > 0) this.#quietUntil = Date.now() + this.#floodSeconds * 1000
    this.#floodSeconds = 0
    const wait = Math.ceil((this.#quietUntil - Date.now()) / 1000)
    if (wait > 0)
      throw new Refused(429, `Too Many Requests: retry after ${wait}`, { retry_after: wait })
    if (method === 'answerCallbackQuery')
      return this.answers.push(z.string().max(200).parse(fields.text)) > 0

    const {
      chat_id: chat,
      message_id,
      text,
      caption,
      entities = [],
      reply_markup,
    } = Content.parse(fields)
    if (this.blockers.has(chat)) {
      this.forbidden++
      throw new Refused(403, 'Forbidden: bot was blocked by the user')
    }
    if (entities.some(({ offset, length }) => offset + length > String(fields.text).length))
      throw new Refused(400, 'Bad Request: entity ends after the end of the text')
    const content = {
      text: text ?? caption ?? '',
      buttons: reply_markup?.inline_keyboard.flat() ?? [],
    }
    if (method === 'sendMessage' || method === 'sendDocument') {
      this.shown.push({ id: ++this.#count, chat, file, ...content })
      return this.#message(chat, this.#count)
    }
    const earlier = this.shown.find((one) => one.chat === chat && one.id === message_id)
    if (!earlier || method !== (earlier.file ? 'editMessageCaption' : 'editMessageText'))
      throw new Refused(400, 'Bad Request: message to edit not found')
    Object.assign(earlier, content)
    return this.#message(chat, earlier.id)
  }
}
