import type { Command } from 'commander'
import { absolute, repeated } from './arguments'
import { withEngine } from './connection'
import { readInput } from './input'
import { dataCommand, type JsonOption, print } from './output'

interface SendOptions extends JsonOption {
  bodyFile?: string
  topic?: string
  attach?: string[]
  wantsResult?: boolean
  answers?: string
  key?: string
}

export function addSendCommand(program: Command): void {
  dataCommand(
    program,
    'send <names...>',
    'store a message from standard input for peers, guests, owner, @ROLE or @all',
  )
    .option('--body-file <file>', 'take the message from this file')
    .option('--topic <text>', 'what it is about')
    .option('--attach <file>', 'copy this file for each recipient; may be repeated', repeated)
    .option('--wants-result', 'each recipient owes a result until it answers')
    .option('--answers <id>', 'this is the result of that message')
    .option('--key <key>', 'sending again with the same key stores nothing more')
    .action(async (to: string[], options: SendOptions, command: Command) => {
      if (to.some((name) => !/^(@|[\w-]+\/)?[\w-]+$/.test(name)))
        command.error('error: that is no name; the body comes from standard input or --body-file')
      const { bodyFile, topic, attach, wantsResult, answers, key } = options
      const sent = await withEngine(async (engine) =>
        engine.call('mail.send', {
          to,
          topic,
          wantsResult,
          answers,
          key,
          body: await readInput(bodyFile, 'message'),
          attachments: attach?.map(absolute),
        }),
      )
      const messages = sent.map(({ id, to }) => ({ id, to }))
      const lines = messages.map(({ id, to }) => (messages.length > 1 ? `${id}  ${to}` : id))
      print(options, { id: messages[0]?.id, messages }, lines.join('\n'))
    })
}
