import { Refusal } from '#shared/refusal'
import { isLoopback } from '#shared/router'
import { type Options, routerAdapter } from './adapter'

export const BOT_TOKEN_VARIABLE = 'TELEGRAM_BOT_TOKEN'
const BOT_API = 'https://api.telegram.org'

/** The token is part of every request's path, so it never travels in the clear. */
export function readApiRoot({ api = BOT_API }: Options): string {
  const url = URL.parse(api)
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname)))
    return url.href.replace(/\/$/, '')
  throw new Refusal('invalid', 'The option api is an https address, or an http one on loopback.')
}

export const telegram = routerAdapter({
  id: 'telegram',
  label: 'Telegram',
  purpose: 'Approvals with buttons, notices and messages, through a bot of your own.',
  description: 'A Telegram chat. Answer here what came from here.',
  natures: ['natural', 'absent'],
  powers: ['view', 'approve', 'type'],
  pairs: 'an account',
  schedules: false,
  secret: {
    variable: BOT_TOKEN_VARIABLE,
    label: 'Bot token',
    hint: 'Send /newbot to @BotFather to get one.',
  },
  options: [
    {
      name: 'api',
      label: 'Bot API server',
      hint: 'Only if you run your own.',
      placeholder: BOT_API,
    },
  ],
  checkOptions: readApiRoot,
  checkSecret(token) {
    if (/^\d+:[\w-]+$/.test(token ?? '')) return
    const fault = token
      ? 'That is not a bot token, which reads 123456:ABC…'
      : 'It needs a bot token'
    throw new Refusal(
      'invalid',
      `${fault}. Give the one from @BotFather in Settings, or with --token-file.`,
    )
  },
})
