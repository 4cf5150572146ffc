import { createReadStream } from 'node:fs'
import type { Command } from 'commander'
import { MAX_BODY_BYTES } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { causeOf, decodeText } from '../engine/files/text'
import { withEngine, withPeer } from './connection'
import { dataCommand, type JsonOption, print, table } from './output'

/** UTF-16 with CRLF can take this much for a body that is within the limit as UTF-8. */
const MAX_SOURCE_BYTES = MAX_BODY_BYTES * 4 + 2

/** Stops reading at the limit, so that an endless input is refused at once. */
async function readBody(file: string | undefined): Promise<string> {
  const fromStdin = file === undefined || file === '-'
  const source = fromStdin ? 'Standard input' : file
  if (fromStdin && process.stdin.isTTY)
    console.error('Type the message, then Ctrl+D on a new line.')
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of fromStdin ? process.stdin : createReadStream(file)) {
      size += chunk.length
      if (size > MAX_SOURCE_BYTES)
        throw new Error('it is over 256 KB; send the path of a file instead')
      chunks.push(chunk)
    }
  } catch (error) {
    throw new Refusal('invalid', `${source} cannot be sent: ${causeOf(error)}.`)
  }
  return decodeText(Buffer.concat(chunks), source)
}

export function addMailCommands(program: Command): void {
  dataCommand(
    program,
    'send <name>',
    'store a message from standard input, and deliver it when that is safe',
  )
    .option('--body-file <file>', 'take the message from this file')
    .action(async (name: string, options: JsonOption & { bodyFile?: string }) => {
      const [{ id } = { id: '' }] = await withPeer(name, async (engine, peer) =>
        engine.call('mail.send', { to: [peer.id], body: await readBody(options.bodyFile) }),
      )
      print(options, { id }, id)
    })

  dataCommand(program, 'mail', 'list the messages').action(async (options: JsonOption) => {
    const messages = await withEngine((engine) => engine.call('mail.list', {}))
    const rows = messages.map(({ id, from, to, status, reason }) => [
      id,
      from,
      to,
      status,
      reason ?? '',
    ])
    print(
      options,
      messages.map(({ id, from, to, status, reason, sentAt }) => ({
        id,
        from,
        to,
        status,
        reason,
        sentAt,
      })),
      rows.length > 0 ? table(['ID', 'FROM', 'TO', 'STATUS', ''], rows) : 'No messages.',
    )
  })
}
