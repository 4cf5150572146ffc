import type { Command } from 'commander'
import type { Party } from '#shared/message'
import type { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { TOKEN_VARIABLE } from '../engine/server/wire'
import { absolute } from './arguments'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

interface EnrollOptions extends JsonOption {
  description?: string
  folder?: string
}

const row = ({ id, name, description }: Party): object => ({ name, id, description })

async function guestsOf(engine: Client): Promise<Party[]> {
  return (await engine.call('mail.parties', {})).filter(({ kind }) => kind === 'guest')
}

export function addGuestCommands(program: Command): void {
  dataCommand(program, 'enroll <name>', 'give an agent that runs elsewhere a mail-only credential')
    .option('--description <text>', 'what it is for')
    .option('--folder <dir>', 'let it attach files from this folder')
    .action(enroll)

  const group = program.command('guest').description('list or remove those that are enrolled')

  dataCommand(group, 'ls', 'list the guests').action(async (options: JsonOption) => {
    const guests = await withEngine(guestsOf)
    const rows = guests.map(({ name, description }) => [name, description])
    const none = 'No guests. Make one with: muster enroll NAME'
    print(options, guests.map(row), table(['NAME', 'DESCRIPTION'], rows, none))
  })

  dataCommand(group, 'rm <name>', 'void its credential; the mail that waits for it fails').action(
    async (name: string, options: JsonOption) => {
      await withEngine(async (engine) => {
        const guest = (await guestsOf(engine)).find((other) => other.name === name)
        if (guest) return engine.call('guest.remove', { id: guest.id })
        const remedy = 'List them with: muster guest ls'
        throw new Refusal('not-found', `There is no guest named ${name}. ${remedy}`)
      })
      print(options, { name }, `${name} is removed.`)
    },
  )
}

async function enroll(name: string, options: EnrollOptions, command: Command): Promise<void> {
  const { description, folder } = options
  if (folder === '') command.error('error: --folder is empty')
  const { guest, token } = await withEngine((engine) =>
    engine.call('guest.enroll', { name, description, folder: folder && absolute(folder) }),
  )
  const text = `${name} is enrolled. Its credential is shown only now, and replaces any earlier one:

  export ${TOKEN_VARIABLE}=${token}

With that set, muster send, muster mail and muster mailbox act as ${name}.`
  print(options, { ...row(guest), token }, text)
}
