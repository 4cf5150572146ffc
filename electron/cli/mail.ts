import type { Command } from 'commander'
import type { Heading } from '#shared/message'
import type { Client } from '#shared/protocol/client'
import { peerNamed, withEngine } from './connection'
import { addGuestCommands } from './guests'
import { addMailboxCommands } from './mailbox'
import { inFull, listing, messageRow } from './message-text'
import { dataCommand, defaultCommand, type JsonOption, print } from './output'
import { addSendCommand } from './send'

/** What fits a terminal's scrollback. A program gets them all. */
const SHOWN = 50
/** The engine answers between keystrokes, so a long history is fetched in pieces. */
const PAGE = 500

interface ListOptions extends JsonOption {
  owed?: boolean
  limit?: string
}

export function addMailCommands(program: Command): void {
  addSendCommand(program)
  const mail = program.command('mail').description('list, read, retry or cancel messages')

  defaultCommand(mail, 'ls', 'list the messages, oldest first')
    .option('--owed', 'only those whose result is still due')
    .option('--limit <count>', `only the latest; ${SHOWN} unless --json is given`)
    .action(list)

  dataCommand(mail, 'show <id>', 'print a message; this changes no status').action(
    async (id: string, options: JsonOption) => {
      const found = await withEngine((engine) => engine.call('mail.read', { id, limit: 1 }))
      for (const message of found) print(options, messageRow(message), inFull(message))
    },
  )

  for (const [verb, description, done] of [
    ['retry', 'queue a failed message again', 'queued again'],
    ['cancel', 'withdraw a queued message', 'cancelled'],
  ] as const) {
    dataCommand(mail, `${verb} <id>`, description).action(
      async (id: string, options: JsonOption) => {
        const message = await withEngine((engine) => engine.call(`mail.${verb}`, { id }))
        print(options, messageRow(message), `${id} is ${done}.`)
      },
    )
  }

  dataCommand(mail, 'release <name> <other>', 'let two go on that were held for their rate').action(
    async (name: string, other: string, options: JsonOption) => {
      await withEngine(async (engine) => {
        // One of the two may have been removed since.
        const known = (await engine.call('mail.correspondences', {})).flatMap(({ sides }) => sides)
        const parties = [...(await engine.call('mail.parties', {})), ...known]
        const between: [string, string] = [
          peerNamed(name, parties).id,
          peerNamed(other, parties).id,
        ]
        await engine.call('mail.release', { between })
      })
      print(
        options,
        { names: [name, other] },
        `${name} and ${other} can write to each other again.`,
      )
    },
  )

  addMailboxCommands(program)
  addGuestCommands(program)
}

async function list(options: ListOptions, command: Command): Promise<void> {
  const { json, owed, limit } = options
  if (limit !== undefined && !/^[1-9]\d*$/.test(limit))
    command.error('error: --limit takes a whole number above 0')
  const wanted = limit ? Number(limit) : json ? Infinity : SHOWN
  const found = await withEngine((engine) => latest(engine, wanted + 1, owed))
  const messages = found.slice(-wanted)
  const more = found.length > wanted ? '\nThere are older ones. Raise --limit to see them.' : ''
  const none = owed ? 'No result is due.' : 'No messages.'
  print(options, messages.map(messageRow), messages.length > 0 ? listing(messages) + more : none)
}

async function latest(engine: Client, count: number, owed?: boolean): Promise<Heading[]> {
  const messages: Heading[] = []
  for (;;) {
    const limit = Math.min(PAGE, count - messages.length)
    const page = await engine.call('mail.list', { owed, limit, before: messages[0]?.id })
    messages.unshift(...page)
    if (page.length < limit || messages.length >= count) return messages
  }
}
