import type { Command } from 'commander'
import { withEngine } from './connection'
import { inFull, listing, messageRow } from './message-text'
import { dataCommand, type JsonOption, print } from './output'

const EMPTY = 'No mail waits.'

export function addMailboxCommands(program: Command): void {
  const group = program
    .command('mailbox')
    .description('fetch your own mail; the owner may name any mailbox')

  dataCommand(group, 'peek [name]', 'list what waits; this changes nothing').action(
    async (mailbox: string | undefined, options: JsonOption) => {
      const messages = await withEngine((engine) => engine.call('mailbox.peek', { mailbox }))
      print(options, messages.map(messageRow), messages.length > 0 ? listing(messages) : EMPTY)
    },
  )

  dataCommand(group, 'claim [name]', 'lease the next message, and print it with its token')
    .option('--lease <seconds>', 'queue it again after this long with no ack; 300 unless given')
    .action(claim)

  dataCommand(group, 'ack <token>', 'mark a claimed message as delivered').action(
    async (token: string, options: JsonOption) => {
      const message = await withEngine((engine) => engine.call('mailbox.ack', { token }))
      print(options, messageRow(message), `${message.id} is delivered.`)
    },
  )
}

async function claim(
  mailbox: string | undefined,
  options: JsonOption & { lease?: string },
  command: Command,
): Promise<void> {
  const leaseSeconds = options.lease === undefined ? undefined : Number(options.lease)
  if (leaseSeconds !== undefined && !(leaseSeconds >= 1 && leaseSeconds <= 86_400))
    command.error('error: --lease takes a number of seconds from 1 to 86400')
  await withEngine(async (engine) => {
    const lease = await engine.call('mailbox.claim', { mailbox, leaseSeconds })
    if (!lease) {
      const [first] = await engine.call('mailbox.peek', { mailbox })
      return print(options, null, first ? `${first.id} is in hand, and goes first.` : EMPTY)
    }
    const { message, token, expiresAt } = lease
    const text = inFull(message, { 'When done': `muster mailbox ack ${token}` })
    print(options, { ...messageRow(message), token, expiresAt }, text)
  })
}
