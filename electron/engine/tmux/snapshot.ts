import type { PaneSize } from '#shared/pane'
import type { Replies } from './control-client'
import { unescapeOctal } from './parser'
import type { TmuxCommand } from './quote'

/** Bytes that rebuild a pane in a reset terminal of this size. */
export interface Snapshot extends PaneSize {
  data: Buffer
}

const FIELDS = [
  'pane_width',
  'pane_height',
  'cursor_x',
  'cursor_y',
  'cursor_flag',
  'alternate_on',
  'alternate_saved_x',
  'alternate_saved_y',
  'scroll_region_upper',
  'scroll_region_lower',
  'insert_flag',
  'wrap_flag',
  'origin_flag',
  'keypad_flag',
  'keypad_cursor_flag',
  'mouse_standard_flag',
  'mouse_button_flag',
  'mouse_all_flag',
  'mouse_sgr_flag',
] as const

type State = Record<(typeof FIELDS)[number], number>

const CSI = '\x1b['
const STYLE = /\x1b\[([\d;:]*)m/g
const BACKGROUND = /\x1b\[(?:4[0-8]|10[0-7])/
const SHIFT_IN = '\x0f'
const RESET_PEN = `${CSI}0m${SHIFT_IN}`
/** Captures write line drawing as a shift to G1. */
const G1_LINE_DRAWING = '\x1b)0'
const G1_ASCII = '\x1b)B'

/** The commands whose replies `buildSnapshot` takes. They must run as one line. */
export function captureCommands(pane: string, history: number): TmuxCommand[] {
  const capture = ['capture-pane', '-p', '-t', pane]
  return [
    [...capture, '-e', '-J', '-S', String(-history)],
    [...capture, '-e', '-J', '-a', '-q'],
    [...capture, '-e', '-N'],
    [...capture, '-P', '-C'],
    ['display', '-p', '-t', pane, FIELDS.map((field) => `#{${field}}`).join(',')],
  ]
}

export function buildSnapshot(replies: Replies): Snapshot {
  // Latin-1 maps bytes to characters one to one, so nothing is decoded on the way through.
  const [joined = [], hidden = [], rows = [], pending = [], fields = []] = replies.map((lines) =>
    lines.map((line) => line.toString('latin1')),
  )
  const state = readState(fields.join(''))
  const text = [
    G1_LINE_DRAWING,
    joinLines(joined),
    RESET_PEN,
    state.alternate_on ? alternateScreen(state, hidden, rows) : '',
    `${CSI}${state.scroll_region_upper + 1};${state.scroll_region_lower + 1}r`,
    state.origin_flag ? `${CSI}?6h` : '',
    cursor(state, rows),
    G1_ASCII,
    modes(state),
  ].join('')
  const unfinished = unescapeOctal(Buffer.from(pending.join(''), 'latin1'))
  return {
    cols: state.pane_width,
    rows: state.pane_height,
    data: Buffer.concat([Buffer.from(text, 'latin1'), unfinished]),
  }
}

function readState(line: string): State {
  const values = line.split(',')
  return Object.fromEntries(FIELDS.map((field, index) => [field, Number(values[index])])) as State
}

/**
 * A capture carries its colours from line to line, and a terminal fills each row that scrolls in
 * with the current background. So the background is lifted at the end of a line, and put back.
 */
function joinLines(lines: string[]): string {
  let background = ''
  const painted = lines.map((line) => {
    if (background === '' && !BACKGROUND.test(line)) return line
    const carried = background
    let coloured = carried !== ''
    for (const [, codes = ''] of line.matchAll(STYLE)) {
      background = backgroundAfter(background, codes)
      coloured ||= background !== ''
    }
    return coloured ? `${carried}${line}${CSI}49m${CSI}K` : line
  })
  return painted.join('\r\n')
}

/** tmux writes each colour as a sequence of its own, and a reset first among attributes. */
function backgroundAfter(before: string, codes: string): string {
  if (/^(0?|0;.*|49)$/.test(codes)) return ''
  return /^(4[0-7]|10[0-7]|48[;:].*)$/.test(codes) ? `${CSI}${codes}m` : before
}

function moveTo(x: number, y: number): string {
  return `${CSI}${y + 1};${x + 1}H`
}

/** Puts the hidden main screen under the history that is already written, then the visible one. */
function alternateScreen(state: State, hidden: string[], rows: string[]): string {
  const x = Math.min(state.alternate_saved_x, state.pane_width - 1)
  const y = Math.min(state.alternate_saved_y, state.pane_height - 1)
  return [
    `${CSI}H${CSI}J`,
    joinLines(hidden),
    RESET_PEN,
    moveTo(x, y),
    `${CSI}?1049h${CSI}H`,
    joinLines(rows),
    RESET_PEN,
  ].join('')
}

function cursor(state: State, rows: string[]): string {
  const y = state.cursor_y - (state.origin_flag ? state.scroll_region_upper : 0)
  if (state.cursor_x < state.pane_width) return moveTo(state.cursor_x, y)
  // Past the last column the next character wraps. Only printing the row again gets a cursor there.
  const pen = rows.slice(0, state.cursor_y).flatMap((row) => row.match(STYLE) ?? [])
  return `${moveTo(0, y)}${pen.join('')}${rows[state.cursor_y] ?? ''}${RESET_PEN}`
}

function modes(state: State): string {
  const wanted: [boolean | number, string][] = [
    [!state.cursor_flag, `${CSI}?25l`],
    [!state.wrap_flag, `${CSI}?7l`],
    [state.insert_flag, `${CSI}4h`],
    [state.keypad_flag, '\x1b='],
    [state.keypad_cursor_flag, `${CSI}?1h`],
    [state.mouse_standard_flag, `${CSI}?1000h`],
    [state.mouse_button_flag, `${CSI}?1002h`],
    [state.mouse_all_flag, `${CSI}?1003h`],
    [state.mouse_sgr_flag, `${CSI}?1006h`],
  ]
  return wanted.map(([on, sequence]) => (on ? sequence : '')).join('')
}
