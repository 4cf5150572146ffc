import assert from 'node:assert/strict'
import { hasStash, isInserting, readComposer } from '#adapters/claude/composer'
import { readSpinner } from '#adapters/claude/limits'
import { readPermissionDialog } from '#adapters/claude/permission-dialog'
import { readComposer as readCodexComposer } from '#adapters/codex/screens'
import type { ScreenDialog } from '#adapters/contract'
import { KEYS } from '#adapters/menu'
import { readComposer as readOpenCodeComposer } from '#adapters/opencode/screens'
import { adapterFor } from '#adapters/registry'
import { cellRows, plainRows } from '#adapters/screen'
import { mutate, phrase, run } from '../mutate'
import { fixtures, once, type Target } from '../target'

const RUNTIMES = ['claude', 'codex', 'opencode']
/** The largest pane that a view may ask for. */
const PANE = { cols: 1000, rows: 500 }

// biome-ignore format: a table of short words
const WORDS = [
  '────────', '╌╌╌╌╌╌╌╌', '❯ ', '❯\u00a0', '› ', '┃', '╹▀', '△ ', '↑ ', '✔ ', '✻ ', '⏵⏵ ', ' · ',
  '  ', '    ', '1. ', '2. Yes', '[ ] ', 'Enter to confirm', 'esc to cancel', 'enter ', '(',
  '⇆ select  enter confirm', '\x1b[1m', '\x1b[2m', '\x1b[7m', '\x1b[0m', '\x1b[48;5;1m', '\x1b[',
  '\x1b]8;;', '\x1b\\', ';', '\x0e', ' Do you want to proceed?', ' │ ',
]

const recorded = once(() => RUNTIMES.map((runtime) => fixtures(runtime, '.ansi')))

function checkDialog({ options, cancel, purpose, title }: ScreenDialog): void {
  const labels = options.map(({ label }) => label)
  assert.equal(new Set(labels).size, labels.length, 'two options have one label')
  assert.ok(!title.includes('\n'), 'the title has two lines')
  const moves = [KEYS.up, KEYS.down, KEYS.left, KEYS.right]
  for (const { bytes, final } of [...options.map(({ key }) => key), ...(cancel ? [cancel] : [])]) {
    assert.ok(Object.values(KEYS).includes(bytes), 'the screen chose the bytes of a key')
    assert.equal(final, !moves.includes(bytes))
  }
  const enters = options.filter(({ key }) => key.bytes === KEYS.enter)
  assert.ok(enters.length <= 1, 'Enter stands for two options')
  if ('option' in purpose) assert.ok(labels.includes(purpose.option))
}

/** Every reader gets every screen, since a peer can print what another runtime draws. */
export const screens: Target = {
  generate(dice, large) {
    const screen = dice.pick([...dice.pick(recorded()).values()])
    if (!large) return mutate(dice, screen, WORDS)
    const line = (): string =>
      (dice.pick(['', ' ', '  ┃  a', '  ❯ ']) + run(dice, WORDS, PANE.cols).replaceAll('\n', ''))
        .slice(0, PANE.cols - 30)
        .concat(phrase(dice, WORDS, 2))
    const unit = dice.some(3, line)
    const rows = screen.split('\n')
    const filler = Array.from({ length: PANE.rows - rows.length }, (_, y) => unit[y % unit.length])
    return rows.toSpliced(dice.below(rows.length + 1), 0, filler.join('\n')).join('\n')
  },
  check(input) {
    const screen = String(input)
    const rows = plainRows(screen)
    const cells = cellRows(screen)
    assert.equal(cells.length, rows.length)
    for (const [y, row] of cells.entries()) {
      const text = row.map(({ character }) => character).join('')
      assert.equal(rows[y]?.padEnd(text.length), text, 'cells and text differ')
    }
    for (const runtime of RUNTIMES) {
      const adapter = adapterFor(runtime)
      const dialog = adapter.readDialog?.(screen)
      if (dialog) checkDialog(dialog)
      adapter.readBootScreen?.(screen)
      adapter.explainExit?.(screen, null)
    }
    for (const read of [readCodexComposer, readOpenCodeComposer, readSpinner, readPermissionDialog])
      read(screen)
    if (readComposer(screen).state === 'absent')
      assert.ok(!hasStash(screen) && !isInserting(screen))
    else assert.ok(!adapterFor('claude').readDialog?.(screen)?.armed, 'a draft would get the keys')

    // What a model prints is indented, above the composer. It is never taken for a dialog.
    const quoted = rows.slice(0, 60).map((row) => `  ${row.replace(/[\0-\x1f]/g, '')}\n`)
    const ready = ['ready-manual.ansi', 'ready.ansi', 'ready.ansi']
    for (const [index, runtime] of RUNTIMES.entries()) {
      const above = `${quoted.join('')}${recorded()[index]?.get(ready[index] ?? '')}`
      assert.equal(adapterFor(runtime).readDialog?.(above), null, `${runtime} believes a quote`)
      assert.deepEqual(adapterFor(runtime).readBootScreen?.(above), { type: 'prompt' })
    }
  },
}
