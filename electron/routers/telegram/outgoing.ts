import type { Message } from '#shared/message'
import type { Client } from '#shared/protocol/client'
import type { Notice } from '#shared/protocol/events'
import { isRefusal } from '#shared/refusal'
import type { Power } from '#shared/router'
import { chore } from '../chore'
import { log } from '../log'
import { followMailbox } from '../mailbox'
import type { Station } from '../station'
import { buttonsOf, cardOf, postOf } from './cards'
import type { Chats } from './chats'
import type { ChatMessage, Memory } from './memory'

/** How far back a reply still finds its sender. */
const MAIL_REMEMBERED = 500
const NOTICES_REMEMBERED = 20

type Job = (engine: Client) => Promise<void>

/**
 * Keeps the chats up to date with the fleet. It goes by what waits and what it remembers having
 * sent, and not by events, so it catches up on whatever happened while it was away.
 */
export function keepChatsPosted(station: Station, chats: Chats, memory: Memory): void {
  const { fleet } = station
  let notices: Notice[] = []
  let devicesChanged = true
  const isMuted = (peer: string): boolean =>
    fleet.peers.some(({ id, muted }) => id === peer && muted)
  const reachable = (...powers: Power[]): ReturnType<Chats['with']> =>
    chats.with(...powers).filter(({ chat }) => !chats.isBlocked(chat))
  const copyOf = (chat: number, id: string): ChatMessage | undefined =>
    memory.facts.mail.find((one) => one.chat === chat && one.id === id)

  /** Gives whether the chat has it. */
  const passOn = async (chat: number, mail: Message): Promise<boolean> => {
    const { id, from, sender, topic, body, wantsResult, attachments } = mail
    if (copyOf(chat, id)?.message) return true
    const post = postOf(
      topic ? `${from}: ${topic}` : from,
      body,
      wantsResult ? 'It asks for a reply.' : '',
    )
    const { message } = await chats.send(chat, post, { silent: isMuted(sender) })
    const others = memory.facts.mail.filter((one) => one.chat !== chat || one.id !== id)
    memory.note({ mail: [...others, { chat, message, id }].slice(-MAIL_REMEMBERED) })
    if (message === 0) return false
    for (const path of attachments) await chats.attach(chat, path)
    log(`Passed on a message from ${from}.`)
    return true
  }

  /** The most urgent first. */
  function* jobs(): Generator<Job> {
    const { cards, noticedAt, mailedAt } = memory.facts
    for (const request of fleet.waiting) {
      for (const { chat, powers } of reachable('view', 'approve')) {
        const hasButtons = powers.includes('approve')
        const shown = cards.find((card) => card.chat === chat && card.request === request.id)
        if (shown?.hasButtons === hasButtons) continue
        yield async () => {
          const post = cardOf(request, hasButtons)
          const buttons = hasButtons ? buttonsOf(request) : []
          if (shown) {
            await chats.edit(chat, shown, post, buttons)
            memory.note({
              cards: memory.facts.cards.map((card) =>
                card === shown ? { ...card, hasButtons } : card,
              ),
            })
            return
          }
          const sent = await chats.send(chat, post, { buttons, silent: isMuted(request.peer) })
          memory.note({
            cards: [...memory.facts.cards, { ...sent, chat, hasButtons, request: request.id }],
          })
          if (sent.message !== 0) log(`Sent a request of ${request.peerName}.`)
        }
      }
    }
    for (const card of cards) {
      if (fleet.waiting.some(({ id }) => id === card.request)) continue
      yield async (engine) => {
        const sees = chats.with('view', 'approve').some(({ chat }) => chat === card.chat)
        const request =
          sees && (await engine.call('approval.get', { id: card.request }).catch(ifUnknown))
        if (request) await chats.edit(card.chat, card, cardOf(request, false))
        memory.note({ cards: memory.facts.cards.filter((other) => other !== card) })
      }
    }
    for (const { chat, pairedAt } of reachable('view')) {
      const since = (marks: Record<string, number>): number => Math.max(marks[chat] ?? 0, pairedAt)
      const fresh = notices.filter(
        ({ at, peer }) => at > since(noticedAt) && peer !== station.self?.id,
      )
      if (fresh.length > 0) {
        yield async () => {
          await chats.send(chat, postOf('Muster', fresh.map(({ text }) => text).join('\n\n')))
          if (chats.isBlocked(chat)) return
          memory.note({
            noticedAt: {
              ...memory.facts.noticedAt,
              [chat]: Math.max(...fresh.map(({ at }) => at)),
            },
          })
        }
      }
      for (const { id, sentAt } of fleet.unread ?? []) {
        if (sentAt < since(mailedAt) || copyOf(chat, id)) continue
        yield async (engine) => {
          for (const mail of await engine.call('mail.read', { id, limit: 1 }))
            await passOn(chat, mail)
          if (chats.isBlocked(chat)) return
          memory.note({ mailedAt: { ...memory.facts.mailedAt, [chat]: sentAt } })
        }
      }
    }
  }

  const catchUp = chore('reach the chats', async () => {
    for (;;) {
      const engine = await station.untilConnected()
      if (devicesChanged) {
        devicesChanged = false
        await chats.refresh(engine)
        lookAtMailbox()
      }
      const [job] = jobs()
      if (!job) return
      await job(engine)
    }
  })
  const readers = (): ReturnType<Chats['with']> => reachable('view', 'type')
  const lookAtMailbox = followMailbox(
    station,
    async (mail, engine) => {
      await chats.refresh(engine)
      let taken = false
      for (const { chat } of readers()) if (await passOn(chat, mail)) taken = true
      return taken
    },
    () => readers().length > 0,
  )

  chats.on('heard', (chat) => {
    const { cards, mail } = memory.facts
    const stands = (sent: ChatMessage): boolean => sent.chat !== chat || sent.message !== 0
    // What it was refused is forgotten, and so is due again.
    if (![...cards, ...mail].every(stands))
      memory.note({ cards: cards.filter(stands), mail: mail.filter(stands) })
    catchUp()
    lookAtMailbox()
  })
  fleet.on('changed', catchUp)
  station.on('shift', ({ engine }) => {
    const refresh = (): void => {
      devicesChanged = true
      catchUp()
    }
    notices = []
    refresh()
    engine.on('devices.changed', refresh)
    engine.on('notice', (notice) => {
      notices = [...notices, notice].slice(-NOTICES_REMEMBERED)
      catchUp()
    })
  })
}

/** A restored backup may lack it. */
function ifUnknown(error: unknown): null {
  if (isRefusal(error, 'not-found')) return null
  throw error
}
