import assert from 'node:assert/strict'
import headless from '@xterm/headless'
import { plainRows } from '#adapters/screen'
import { ControlParser, unescapeOctal } from '../../../electron/engine/tmux/parser'
import { commandLine } from '../../../electron/engine/tmux/quote'
import { buildSnapshot, captureCommands } from '../../../electron/engine/tmux/snapshot'
import type { Dice } from '../dice'
import { distort, phrase } from '../mutate'
import type { Target } from '../target'

// biome-ignore format: a table of short words
const WORDS = [
  '%begin 7 8 1\n', '%end 7 8 1\n', '%error 7 8 1\n', '%begin', '%end ', '%exit\n', '%', '\n',
  '%output %1 ', '%extended-output %1 0 : ', '%extended-output ', ' : ', '\\', '\\033', '\\8',
]

const octal = (text: string): string =>
  text.replace(/[\0-\x1f\\]/g, (mark) => `\\${mark.charCodeAt(0).toString(8).padStart(3, '0')}`)

function parsed(chunks: Buffer[]): string[] {
  const events: string[] = []
  const parser = new ControlParser({
    block: ({ ok, requested, lines }) =>
      events.push(
        `${ok} ${requested} ${lines.map((line) => `${line.toString('latin1')}\n`).join('')}`,
      ),
    output: (pane, bytes) => events.push(`output ${pane} ${bytes.toString('latin1')}`),
    notification: (name, rest) => events.push(`${name} ${rest}`),
  })
  for (const chunk of chunks) parser.push(chunk)
  return events
}

/** The protocol as tmux's manual has it, with no care for speed. */
function expected(stream: Buffer): { events: string[]; open: string | null } {
  const events: string[] = []
  let open: string | null = null
  let body = ''
  for (const line of stream.toString('latin1').split('\n').slice(0, -1)) {
    const [, name, rest = ''] = /^(%[^ ]*) ?(.*)$/s.exec(line) ?? []
    const [, pane, data = ''] =
      /^%output ([^ ]*) ?(.*)$/s.exec(line) ??
      /^%extended-output ([^ ]*)(?= ).*? : (.*)$/s.exec(line) ??
      []
    if (open !== null) {
      if (rest !== open || !/^%(end|error) /.test(line)) body += `${line}\n`
      else {
        events.push(`${name === '%end'} ${open.endsWith(' 1')} ${body}`)
        open = null
      }
    } else if (name === '%begin') [open, body] = [rest, '']
    else if (pane !== undefined) {
      const byte = (_: string, digits: string): string =>
        String.fromCharCode(Number.parseInt(digits, 8) & 0xff)
      events.push(`output ${pane} ${data.replace(/\\([0-7]{3})/g, byte)}`)
    } else if (name && !line.startsWith('%extended-output '))
      events.push(`${name} ${Buffer.from(rest, 'latin1')}`)
  }
  return { events, open }
}

export const control: Target = {
  generate(dice, large) {
    const parts = dice.some(20, (index) =>
      dice.pick([
        `%output %1 ${octal(phrase(dice, WORDS))}\n`,
        `%extended-output %2 ${index} : ${octal(phrase(dice, WORDS))}\n`,
        `%begin 1 ${index} 1\n${phrase(dice, WORDS)}\n%end 1 ${index} 1\n`,
        '%layout-change @0 b25d,80x24,0,0,0\n',
      ]),
    )
    const text = distort(dice, parts.join(''), WORDS, large).slice(0, 190_000)
    return Buffer.concat([Buffer.from(text), dice.bytes(20), Buffer.from('\n')])
  },
  check(input, dice) {
    const { events, open } = expected(input)
    assert.deepEqual(parsed([input]), events)
    assert.deepEqual(parsed(dice.split(input)), events, 'the cuts make a difference')

    // After the junk, the same bytes as a pane's text, in a reply and as output, forge nothing.
    const text = input.toString('latin1')
    const closing = open === null ? '' : `%end ${open}\n`
    const then = `${closing}%begin 99 99 1\n${text}%end 99 99 1\n%output %5 ${octal(text)}\n`
    const after = parsed([input, ...dice.split(Buffer.from(then, 'latin1'))])
    assert.deepEqual(after.slice(events.length + (closing ? 1 : 0)), [
      `true true ${text}`,
      `output %5 ${text}`,
    ])

    const argument = String(input.subarray(0, 2000))
    const [, quoted = ''] = /^"say" "([\w/.,:=@+\\-]*)"$/.exec(commandLine(['say', argument])) ?? []
    assert.equal(String(unescapeOctal(Buffer.from(quoted))), argument, 'a word leaves its quotes')
  },
}

const STYLES = ['0', '1', '7', '31', '44', '49', '39', '0;1', '4:3', '48;5;17', '48;2;1;2;3', '103']

function row(dice: Dice, cols: number): string {
  return dice
    .some(cols, () => {
      const style = dice.oneIn(4) ? `\x1b[${dice.pick(STYLES)}m` : ''
      return style + dice.pick([...'ab %[m;é─'])
    })
    .join('')
}

export const snapshots: Target = {
  generate(dice, large) {
    const [cols, rows] = large ? [1000, 200] : [2 + dice.size(200), 1 + dice.size(50)]
    const lines = (count: number): string[] => Array.from({ length: count }, () => row(dice, cols))
    const alternate = dice.oneIn(3)
    const top = dice.below(rows)
    const state = {
      pane_width: cols,
      pane_height: rows,
      alternate_on: Number(alternate),
      cursor_x: dice.oneIn(4) ? 0 : dice.below(cols),
      cursor_y: dice.below(rows),
      alternate_saved_x: dice.size(2 * cols),
      alternate_saved_y: dice.size(2 * rows),
      scroll_region_upper: top,
      scroll_region_lower: top + dice.below(rows - top),
      insert_flag: dice.below(2),
      wrap_flag: dice.below(2),
      cursor_flag: dice.below(2),
    }
    const hidden = alternate ? lines(rows) : []
    return JSON.stringify({ state, history: lines(dice.size(100)), visible: lines(rows), hidden })
  },
  async check(input) {
    const { state, history, visible, hidden } = JSON.parse(String(input))
    const replies = captureCommands('%0', 5000).map((command): string[] => {
      if (command[0] === 'display')
        return [(command.at(-1) ?? '').replace(/#\{(\w+)\}/g, (_, name) => state[name] ?? 0)]
      if (command.includes('-S')) return [...history, ...visible]
      return command.includes('-P') ? [] : command.includes('-a') ? hidden : visible
    })
    const { cols, rows, data } = buildSnapshot(
      replies.map((lines) => lines.map((line) => Buffer.from(line))),
    )
    assert.deepEqual([cols, rows], [state.pane_width, state.pane_height])
    const terminal = new headless.Terminal({ cols, rows, allowProposedApi: true })
    await new Promise<void>((resolve) => terminal.write(data, resolve))
    const { active, normal } = terminal.buffer
    const textOf = (buffer: typeof active, from: number): string[] =>
      Array.from({ length: buffer.length - from }, (_, y) =>
        (buffer.getLine(from + y)?.translateToString() ?? '').trimEnd(),
      )
    const plain = (lines: string[]): string[] => plainRows(lines.join('\n'))
    assert.deepEqual(textOf(active, active.baseY), plain(visible))
    assert.deepEqual(textOf(normal, 0), plain([...history, ...(hidden[0] ? hidden : visible)]))
    assert.deepEqual([active.cursorX, active.cursorY], [state.cursor_x, state.cursor_y])
    terminal.dispose()
  },
}
