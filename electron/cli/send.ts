import { createReadStream } from 'node:fs'
import type { Command } from 'commander'
import { MAX_BODY_BYTES } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { causeOf, decodeText } from '../engine/files/text'
import { withEngine } from './connection'
import { dataCommand, type JsonOption, print } from './output'
import { absolute } from './peer-options'

interface SendOptions extends JsonOption {
  bodyFile?: string
  topic?: string
  attach?: string[]
  wantsResult?: boolean
  answers?: string
  key?: string
}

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
        throw new Error('it is over 256 KB; put it in a file and attach that')
      chunks.push(chunk)
    }
  } catch (error) {
    throw new Refusal('invalid', `${source} cannot be sent: ${causeOf(error)}.`)
  }
  return decodeText(Buffer.concat(chunks), source)
}

export function addSendCommand(program: Command): void {
  dataCommand(
    program,
    'send <names...>',
    'store a message from standard input for peers, guests, owner, @ROLE or @all',
  )
    .option('--body-file <file>', 'take the message from this file')
    .option('--topic <text>', 'what it is about')
    .option(
      '--attach <file>',
      'copy this file for each recipient; may be repeated',
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .option('--wants-result', 'each recipient owes a result until it answers')
    .option('--answers <id>', 'this is the result of that message')
    .option('--key <key>', 'sending again with the same key stores nothing more')
    .action(async (to: string[], options: SendOptions, command: Command) => {
      if (to.some((name) => !/^@?[\w-]+$/.test(name)))
        command.error('error: that is no name; the body comes from standard input or --body-file')
      const { bodyFile, topic, attach, wantsResult, answers, key } = options
      const sent = await withEngine(async (engine) =>
        engine.call('mail.send', {
          ...{ to, topic, wantsResult, answers, key },
          body: await readBody(bodyFile),
          attachments: attach?.map(absolute),
        }),
      )
      const messages = sent.map(({ id, to }) => ({ id, to }))
      const lines = messages.map(({ id, to }) => (messages.length > 1 ? `${id}  ${to}` : id))
      print(options, { id: messages[0]?.id, messages }, lines.join('\n'))
    })
}
