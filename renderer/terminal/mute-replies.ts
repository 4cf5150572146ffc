import type { IFunctionIdentifier, IParser } from '@xterm/xterm'

const QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { prefix: '>', final: 'q' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
]

/** The palette, and the foreground, background and cursor colours. */
const COLOUR_COMMANDS = [4, 10, 11, 12]

/** tmux answers a program's queries and also passes them on. A second answer would be typed in. */
export function muteReplies(parser: IParser): void {
  const swallow = (): boolean => true
  for (const query of QUERIES) parser.registerCsiHandler(query, swallow)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, swallow)
  for (const command of COLOUR_COMMANDS) {
    parser.registerOscHandler(command, (data) => data.includes('?'))
  }
}
