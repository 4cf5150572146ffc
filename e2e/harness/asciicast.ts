import headless from '@xterm/headless'
import { z } from 'zod'

const Header = z.object({ version: z.literal(2), width: z.number(), height: z.number() })
const Event = z.tuple([z.number().nonnegative(), z.enum(['o', 'r', 'm']), z.string()])

interface Played {
  /** The screen at each marker, by its label. */
  marks: Record<string, string>
  last: string
  size: string
}

/** Plays an asciicast as any other player would. It throws on one that is not version 2. */
export async function playAsciicast(text: string): Promise<Played> {
  const [first, ...rest] = text.trimEnd().split('\n')
  const { width: cols, height: rows } = Header.parse(JSON.parse(first ?? ''))
  const terminal = new headless.Terminal({ cols, rows, allowProposedApi: true })
  terminal.onData((reply) => {
    throw new Error(`The asciicast made its terminal answer ${JSON.stringify(reply)}`)
  })
  const screen = (): string => {
    const { active } = terminal.buffer
    return Array.from({ length: terminal.rows }, (_, row) =>
      active.getLine(active.baseY + row)?.translateToString(true),
    )
      .join('\n')
      .trim()
  }
  const marks: Played['marks'] = {}
  let before = 0
  for (const line of rest) {
    const [time, code, data] = Event.parse(JSON.parse(line))
    if (time < before) throw new Error(`Time runs backwards at ${line}`)
    before = time
    const [x = 0, y = 0] = data.split('x').map(Number)
    if (code === 'o') await new Promise<void>((resolve) => terminal.write(data, resolve))
    else if (code === 'r') terminal.resize(x, y)
    else marks[data] = screen()
  }
  return { marks, last: screen(), size: `${terminal.cols}x${terminal.rows}` }
}
