import { WebLinksAddon } from '@xterm/addon-web-links'
import type { IBuffer, IBufferCellPosition, ILink, Terminal } from '@xterm/xterm'
import { desktop } from '../bridge'
import { fileMentions } from './file-mentions'

/** How far a wrapped line is followed in each direction, and how many of its words are looked up. */
const MAX_WRAPS = 10
const MAX_MENTIONS = 100
const MAX_PATH_LENGTH = 4096

/** Links open on Ctrl+click (Cmd on macOS), since a plain click is how a tile gets the focus. */
export function enableLinks(
  terminal: Terminal,
  peer: string,
  fail: (error: unknown) => void,
): void {
  const mac = desktop.platform === 'mac'
  const wanted = (event: MouseEvent): boolean => (mac ? event.metaKey : event.ctrlKey)
  const hover = (_event: MouseEvent, target: string): void =>
    terminal.element?.setAttribute('title', `${mac ? '⌘' : 'Ctrl'}+click to open ${target}`)
  const leave = (): void => terminal.element?.removeAttribute('title')
  const openUrl = (event: MouseEvent, url: string): void => {
    if (wanted(event)) desktop.call('browser.open', { url }).catch(fail)
  }

  // For links that a program marks itself. Their text can differ from the target that hover shows.
  terminal.options.linkHandler = { activate: openUrl, hover, leave }
  terminal.loadAddon(new WebLinksAddon(openUrl, { hover, leave }))

  async function fileLinks(row: number): Promise<ILink[]> {
    const { text, cells } = wholeLine(terminal.buffer.active, row)
    const mentions = fileMentions(text)
      .filter(({ path }) => path.length <= MAX_PATH_LENGTH)
      .slice(0, MAX_MENTIONS)
    if (mentions.length === 0) return []
    const paths = mentions.map(({ path }) => path)
    const exists = await desktop.call('editor.canOpen', { peer, paths })
    return mentions.flatMap(({ path, line, column, start, end }, index): ILink[] => {
      const [first, last] = [cells[start], cells[end - 1]]
      if (!exists[index] || !first || !last) return []
      const activate = (event: MouseEvent): void => {
        if (wanted(event)) desktop.call('editor.open', { peer, path, line, column }).catch(fail)
      }
      const range = { start: first, end: last }
      return [{ text: text.slice(start, end), range, activate, hover, leave }]
    })
  }
  terminal.registerLinkProvider({
    provideLinks: (y, give) => void fileLinks(y - 1).then(give, () => give(undefined)),
  })
}

/** The unwrapped line through a row, and the cell (counted from 1) of each of its code units. */
function wholeLine(buffer: IBuffer, row: number): { text: string; cells: IBufferCellPosition[] } {
  let first = row
  let last = row
  while (first > Math.max(row - MAX_WRAPS, 0) && buffer.getLine(first)?.isWrapped) first--
  while (last < row + MAX_WRAPS && buffer.getLine(last + 1)?.isWrapped) last++

  let text = ''
  const cells: IBufferCellPosition[] = []
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y)
    for (let x = 0; line && x < line.length; x++) {
      const cell = line.getCell(x)
      if (!cell || cell.getWidth() === 0) continue
      text += cell.getChars() || ' '
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 })
    }
  }
  return { text, cells }
}
