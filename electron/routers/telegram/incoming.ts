import type { Bot, Context } from 'grammy/web'
import type { Decision } from '#shared/approval'
import type { Message } from '#shared/message'
import { activityOf, OWNER, type Peer } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { isRefusal, Refusal } from '#shared/refusal'
import { type Device, describePowers } from '#shared/router'
import { excerpt, visibleText } from '#shared/visible-text'
import { connectToEngine } from '../../engine/server/socket-link'
import { log, logRarely } from '../log'
import type { Station } from '../station'
import { decisionOf, postOf } from './cards'
import { type Chats, unlessRefused } from './chats'
import type { ChatMessage, Memory } from './memory'

const HELP = `/status shows what each peer is doing.
/to NAME TEXT writes to a peer, or to @ROLE or @all.
Reply to a peer's message to answer it. Other text goes to whom you wrote last.`

/** Telegram's limit on the answer to a button is twice this, in UTF-16 units. */
const ANSWER_LENGTH = 100

function describeFleet(peers: Peer[]): string {
  const width = Math.max(...peers.map(({ name }) => name.length))
  const line = ({ name, status, report, mail }: Peer): string => {
    const activity = activityOf(status)
    const doing =
      status.state === 'live' && activity !== 'unknown' && !report ? activity : status.state
    const waiting = mail.waiting > 0 ? `, ${mail.waiting} queued` : ''
    return `${name.padEnd(width)}  ${doing?.replace('-', ' ')}${waiting}`
  }
  return peers
    .toSorted((a, b) => a.position - b.position)
    .map(line)
    .join('\n')
}

/**
 * What the bot does with an update. Each effect can be repeated without harm, since one whose
 * handling was cut short comes again.
 */
export function hearChats(bot: Bot, station: Station, chats: Chats, memory: Memory): void {
  const { fleet } = station
  const answer = async (context: Context, words: string): Promise<void> => {
    if (context.callbackQuery)
      await unlessRefused(context.answerCallbackQuery(excerpt(words, ANSWER_LENGTH)))
    else if (context.chat) await chats.say(context.chat.id, visibleText(excerpt(words, 1000)))
  }
  const speakerOf = ({ chat, from }: Context): Device | undefined =>
    chat?.type === 'private' && chat.id === from?.id ? chats.deviceOf(from.id) : undefined
  const requireSpeaker = (context: Context, ...powers: Device['powers']): Device => {
    const device = speakerOf(context)
    if (device && powers.some((power) => device.powers.includes(power))) return device
    throw new Refusal(
      'forbidden',
      `This account may not ${powers[0]}. That is granted in Settings.`,
    )
  }
  /** On the account's own connection, so that the engine checks its powers and the audit names it. */
  const asDevice = async <T>({ id }: Device, job: (engine: Client) => Promise<T>): Promise<T> => {
    const engine = new Client(await connectToEngine(station.home, id))
    return job(engine).finally(() => engine.close())
  }
  const decide = async (context: Context, id: string, decision: Decision): Promise<void> => {
    const device = requireSpeaker(context, 'approve')
    await asDevice(device, (engine) => engine.call('approval.decide', { id, decision }))
    log(`${device.name} answered ${id}: ${decision.verdict}.`)
  }
  /** It goes from the router, so that the reply comes here. A person answers the owner's mail as the owner. */
  const write = async (
    context: Context,
    to: string[],
    body: string,
    replied?: Message,
  ): Promise<void> => {
    const device = requireSpeaker(context, 'type')
    const forOwner = replied?.recipient === OWNER
    const asOwner = forOwner && station.self?.nature === 'natural'
    const owed = replied?.wantsResult && forOwner === asOwner
    const key = `${context.me.id} ${device.account} ${context.msgId}`
    const send = (engine: Client): Promise<Message[]> =>
      engine.call('mail.send', { to, body, key, answers: owed ? replied.id : undefined })
    const engine = await station.untilConnected()
    const sent = await (asOwner ? asDevice(device, send) : send(engine))
    if (asOwner) await engine.call('mail.markRead', { ids: [replied.id] })
    memory.note({ talkingTo: { ...memory.facts.talkingTo, [device.account]: to } })
    const names = sent.map((message) => message.to).join(', ')
    log(`${device.name} wrote to ${names}.`)
    // Why one waits is known only after it is stored. It is sent even if that cannot be read.
    const stored = await Promise.all(
      sent.map(({ id }) => engine.call('mail.read', { id, limit: 1 }).catch(() => [])),
    )
    const reasons = stored.flat().flatMap(({ to, reason }) => (reason ? `${to}: ${reason}.` : []))
    await answer(context, [`Queued for ${names}.`, ...reasons].join(' '))
  }

  bot.use(async (context, next) => {
    await chats.refresh(await station.untilConnected())
    if (context.chat && speakerOf(context)) chats.hear(context.chat.id)
    await next().catch((error: unknown) => {
      if (!(error instanceof Refusal) || error.code === 'no-engine') throw error
      return answer(context, error.message)
    })
  })

  bot.chatType('private').command('start', async (context, next) => {
    const { match: code, from } = context
    if (!code) return next()
    const name =
      excerpt(from.username ? `@${from.username}` : from.first_name, 30) || String(from.id)
    const engine = await station.untilConnected()
    const device = await engine
      .call('device.pair', { code, name, account: String(from.id) })
      .catch((error: unknown) => {
        if (speakerOf(context) || !isRefusal(error, 'forbidden')) throw error
      })
    // Answers to strangers would use up the bot's rate, and hold back the owner's requests.
    if (!device) return logRarely(`User ${from.id} gave a code that is wrong, used or too old.`)
    log(`${name} is paired.`)
    await chats.say(
      from.id,
      `Paired. This account may ${describePowers(device.powers)}.\n\n${HELP}`,
    )
  })

  bot.use(async (context, next) => {
    if (speakerOf(context)) return next()
    logRarely(`Ignored user ${context.from?.id}, who is not paired or wrote in a group.`)
    if (context.callbackQuery) await answer(context, 'You are not paired with this bot.')
  })

  bot.on('callback_query:data', async (context) => {
    requireSpeaker(context, 'approve')
    const { data } = context.callbackQuery
    const [id = ''] = data.split(' ')
    const request = await (await station.untilConnected()).call('approval.get', { id })
    const decision = decisionOf(request, data)
    if (!decision) throw new Refusal('invalid', 'That request has no such answer.')
    await decide(context, id, decision)
    await answer(
      context,
      { allow: 'Allowed.', deny: 'Denied.', choose: 'Chosen.' }[decision.verdict],
    )
  })

  bot.command('status', async (context) => {
    requireSpeaker(context, 'view')
    const count = fleet.waiting.length
    const head = count === 0 ? 'Nothing needs you' : `${count} waiting for you`
    await chats.send(context.chat.id, postOf(head, describeFleet(fleet.peers)))
  })

  bot.command('to', (context) => {
    const [, names, body] = /^(\S+)\s+(\S.*)$/s.exec(context.match) ?? []
    if (!names || !body) return answer(context, 'Write it as: /to NAME TEXT')
    return write(context, names.split(',').filter(Boolean), body)
  })

  bot.on('message:text', async (context) => {
    const { text, reply_to_message: replied, chat } = context.message
    const isReplied = (sent: ChatMessage): boolean =>
      sent.chat === chat.id && sent.message === replied?.message_id
    const card = memory.facts.cards.find(isReplied)
    const mail = memory.facts.mail.find(isReplied)
    // A longer path is no command, and in a reply neither is one such as /tmp.
    if (!card && !mail && /^\/\w+(@\w+)?(\s|$)/.test(text)) return chats.say(chat.id, HELP)
    if (!replied) {
      const to = memory.facts.talkingTo[chat.id]
      return to ? write(context, to, text) : answer(context, 'For whom? Write it as: /to NAME TEXT')
    }
    if (card) {
      await decide(context, card.request, { verdict: 'deny', reason: text })
      return answer(context, 'Denied, with your reason.')
    }
    if (!mail)
      return answer(
        context,
        'That is no waiting request or recent mail. Write it as: /to NAME TEXT',
      )
    const [original] = await (await station.untilConnected()).call('mail.read', {
      id: mail.id,
      limit: 1,
    })
    return write(context, original ? [original.sender] : [], text, original)
  })

  bot.on('message', (context) => answer(context, 'Only text reaches a peer.'))
}
