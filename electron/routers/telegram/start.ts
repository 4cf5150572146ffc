import { setTimeout as sleep } from 'node:timers/promises'
import { Bot, BotError, GrammyError } from 'grammy/web'
import { BOT_TOKEN_VARIABLE, readApiRoot } from '#adapters/routers/telegram'
import { isRefusal, messageOf } from '#shared/refusal'
import { keepSecret, log } from '../log'
import type { Station } from '../station'
import { Chats } from './chats'
import { hearChats } from './incoming'
import { Memory } from './memory'
import { keepChatsPosted } from './outgoing'
import { patiently } from './patience'

const POLL_SECONDS = 30
/** A line that died in silence, as in a laptop's sleep, is noticed after this. A large file needs it too. */
const REQUEST_SECONDS = 90
const RETRY_MS = 1000

const COMMANDS = [
  { command: 'status', description: 'What each peer is doing' },
  { command: 'to', description: 'Write to a peer: /to NAME TEXT' },
]

export function startTelegram(station: Station): void {
  const token = process.env[BOT_TOKEN_VARIABLE] ?? ''
  const [id = '', secret = ''] = token.split(':')
  keepSecret(secret)
  const client = { apiRoot: readApiRoot(station.options), timeoutSeconds: REQUEST_SECONDS }
  const bot = new Bot(token, { client })
  const chats = new Chats(bot.api)
  let problem: string | null = null
  const report = (): void => {
    const name = bot.isInited() ? bot.botInfo.username : null
    const detail =
      (problem ?? chats.trouble)?.replaceAll(secret, '').slice(0, 500) ??
      (name && `Connected as @${name}`)
    if (detail) station.report({ detail, pairAt: name ? `https://t.me/${name}?start=` : undefined })
  }
  bot.api.config.use(
    patiently((words) => {
      if (words === problem) return
      problem = words
      report()
    }),
  )
  const memory = new Memory(station.stateDir, Number(id))
  chats.on('trouble', report)
  hearChats(bot, station, chats, memory)
  keepChatsPosted(station, chats, memory)

  const run = async (): Promise<never> => {
    bot.botInfo = await bot.api.getMe()
    report()
    void bot.api.setMyCommands(COMMANDS).catch(() => {})
    return poll(bot, memory)
  }
  // Left unhandled, it ends the process with these words.
  void run().catch((error: unknown) => {
    if (!(error instanceof GrammyError)) throw error
    throw new Error(`Telegram refuses the bot token (${error.description}). Give it again.`)
  })
}

/**
 * Telegram forgets an update only when a later poll names a higher offset, and the offset moves
 * only once the update has had its effect. The library's own loop keeps that in memory alone.
 */
async function poll(bot: Bot, memory: Memory): Promise<never> {
  for (;;) {
    const updates = await bot.api.getUpdates({
      offset: memory.offsetAt(Date.now()),
      timeout: POLL_SECONDS,
      allowed_updates: ['message', 'callback_query'],
    })
    for (const update of updates) {
      while (!(await bot.handleUpdate(update).then(() => true, isFinal))) await sleep(RETRY_MS)
      memory.note({ offset: { next: update.update_id + 1, at: Date.now() } })
    }
  }
}

/** An update waits for an engine. Any other failure would only repeat. */
function isFinal(thrown: unknown): boolean {
  const error = thrown instanceof BotError ? thrown.error : thrown
  if (isRefusal(error, 'no-engine')) return false
  log(`Cannot handle an update: ${messageOf(error)}`)
  return true
}
