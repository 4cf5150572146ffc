import type { Message } from '#shared/message'
import type { Client } from '#shared/protocol/client'
import type { Notice } from '#shared/protocol/events'
import { Refusal } from '#shared/refusal'
import { chore } from '../chore'
import { log } from '../log'
import { followMailbox } from '../mailbox'
import type { Station } from '../station'
import { buttonsOf, cardOf, postOf } from './cards'
import type { Chats } from './chats'
import type { Memory } from './memory'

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
  const hasBeenSent = (chat: number, id: string): boolean =>
    memory.facts.mail.some((one) => one.chat === chat && one.id === id)

  const passOn = async (chat: number, mail: Message): Promise<void> => {
    const { id, from, sender, topic, body, wantsResult, attachments } = mail
    if (hasBeenSent(chat, id)) return
    const post = postOf(
      topic ? `${from}: ${topic}` : from,
      body,
      wantsResult ? 'It asks for a reply.' : '',
    )
    const { message } = await chats.send(chat, post, { silent: isMuted(sender) })
    memory.note({ mail: [...memory.facts.mail, { chat, message, id }].slice(-MAIL_REMEMBERED) })
    for (const path of attachments) await chats.attach(chat, path)
    log(`Passed on a message from ${from}.`)
  }

  /** The most urgent first. */
  function* jobs(): Generator<Job> {
    const { cards, noticedAt, mailedAt } = memory.facts
    for (const request of fleet.waiting) {
      for (const { chat, powers } of chats.with('view', 'approve')) {
        if (cards.some((card) => card.chat === chat && card.request === request.id)) continue
        yield async () => {
          const mayDecide = powers.includes('approve')
          const extras = {
            buttons: mayDecide ? buttonsOf(request) : [],
            silent: isMuted(request.peer),
          }
          const sent = await chats.send(chat, cardOf(request, mayDecide), extras)
          memory.note({ cards: [...memory.facts.cards, { ...sent, chat, request: request.id }] })
          log(`Sent a request of ${request.peerName}.`)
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
    for (const { chat, pairedAt } of chats.with('view')) {
      const since = (marks: Record<string, number>): number => Math.max(marks[chat] ?? 0, pairedAt)
      const fresh = notices.filter(
        ({ at, peer }) => at > since(noticedAt) && peer !== station.self?.id,
      )
      if (fresh.length > 0) {
        yield async () => {
          await chats.send(chat, postOf('Muster', fresh.map(({ text }) => text).join('\n\n')))
          memory.note({
            noticedAt: {
              ...memory.facts.noticedAt,
              [chat]: Math.max(...fresh.map(({ at }) => at)),
            },
          })
        }
      }
      for (const { id, sentAt } of fleet.unread ?? []) {
        if (sentAt < since(mailedAt) || hasBeenSent(chat, id)) continue
        yield async (engine) => {
          for (const mail of await engine.call('mail.read', { id, limit: 1 }))
            await passOn(chat, mail)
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
  const readers = (): ReturnType<Chats['with']> => chats.with('view', 'type')
  const lookAtMailbox = followMailbox(
    station,
    async (mail, engine) => {
      await chats.refresh(engine)
      for (const { chat } of readers()) await passOn(chat, mail)
    },
    () => readers().length > 0,
  )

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
  if (error instanceof Refusal && error.code === 'not-found') return null
  throw error
}
