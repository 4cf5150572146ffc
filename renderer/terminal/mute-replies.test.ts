import headless from '@xterm/headless'
import { expect, it } from 'vitest'
import { muteReplies } from './mute-replies'

async function repliesTo(query: string, muted: boolean): Promise<string> {
  const terminal = new headless.Terminal({ allowProposedApi: true })
  if (muted) muteReplies(terminal.parser)
  let replies = ''
  terminal.onData((data) => {
    replies += data
  })
  await new Promise<void>((resolve) => terminal.write(`\x1b${query}`, resolve))
  return replies
}

it.each(['[c', '[>c', '[5n', '[6n', '[?6n', '[4$p', '[?2004$p', 'P$qm\x1b\\'])(
  'keeps xterm.js from answering %j',
  async (query) => {
    expect(await repliesTo(query, false)).not.toBe('')
    expect(await repliesTo(query, true)).toBe('')
  },
)
