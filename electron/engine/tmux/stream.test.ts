import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import headless from '@xterm/headless'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { SCALE, TMUXES, testPane } from './test-pane'

/** A viewer as the window has it: a terminal that is rebuilt by each snapshot. */
class Screen {
  snapshots = 0
  received = []

  snapshot({ cols, rows, data }) {
    this.snapshots++
    this.received = []
    this.terminal = new headless.Terminal({
      cols,
      rows,
      scrollback: 10_000,
      allowProposedApi: true,
      logLevel: 'off',
    })
    this.terminal.loadAddon(new Unicode11Addon())
    this.terminal.unicode.activeVersion = '11'
    this.terminal.write(data)
  }

  output(bytes) {
    this.received.push(Buffer.from(bytes))
    this.terminal.write(bytes)
  }

  async lines({ history = false } = {}) {
    if (!this.terminal) return []
    await new Promise((resolve) => this.terminal.write('', resolve))
    const buffer = this.terminal.buffer.active
    const all = Array.from({ length: buffer.length }, (_, row) => buffer.getLine(row))
    return history ? all : all.slice(buffer.baseY)
  }

  async text(options) {
    return (await this.lines(options))
      .map((line) => line.translateToString(true).trimEnd())
      .join('\n')
  }
}

/** Prints each file whose name is typed, and then sets the pane's title to that name. */
const PRINTER =
  'stty -echo -opost; printf "\\033]2;ready\\007"; while read f; do cat $f; printf "\\033]2;$f\\007"; done'

async function printer(binary) {
  const { pane, server, dir } = await testPane(binary, PRINTER)
  const titled = (title) =>
    expect.poll(() => server.run(['display', '-p', '#{pane_title}']), { interval: 5 }).toBe(title)
  await titled('ready')
  let files = 0
  const print = async (content, { wait = true } = {}) => {
    const name = `f${files++}`
    writeFileSync(join(dir, name), content)
    await pane.type(Buffer.from(`${name}\r`))
    if (wait) await titled(name)
  }
  return { pane, server, print }
}

const drawing = fc.array(
  fc.oneof(
    fc.stringMatching(/^[a-z%\\ ]{1,30}$/),
    fc.constantFrom(
      '\r\n',
      '\r\n',
      '\r\n\r\n\r\n',
      '\r日本語',
      '\r😀',
      '\x1b[31m',
      '\x1b[1;44m',
      '\x1b[0m',
      '\r\x1b[K',
    ),
    fc.constantFrom(
      `\r${'w'.repeat(80)}`,
      `\r${'long '.repeat(40)}`,
      '\r\n%end 1 2 1\r\n',
      '\r\n%exit\r\n',
    ),
    fc.integer({ min: 1, max: 24 }).map((row) => `\x1b[${row};1H\x1b[2K`),
  ),
  { minLength: 5, maxLength: 40, size: 'max' },
)

describe.each(TMUXES)('$version', ({ binary }) => {
  test('every byte that a program writes arrives as it is', async () => {
    const { pane, print } = await printer(binary)
    const screen = new Screen()
    pane.stream.flow(screen, 0)
    await expect.poll(() => screen.snapshots).toBe(1)
    await print('started')
    // Without ESC, so that nothing here is a query that tmux would answer.
    const bytes = fc
      .uint8Array({ minLength: 1, size: 'large' })
      .map((all) => Buffer.from(all.filter((byte) => byte !== 0x1b)))
    await fc.assert(
      fc.asyncProperty(bytes, async (content) => {
        screen.received = []
        await print(content)
        await expect
          .poll(() => Buffer.concat(screen.received).includes(content), { interval: 5 })
          .toBe(true)
      }),
      { seed: 4, numRuns: 30 * SCALE },
    )
  })

  test("a pane joined at any point shows tmux's screen, and goes on doing so", async () => {
    const { pane, print } = await printer(binary)
    await fc.assert(
      fc.asyncProperty(drawing, drawing, fc.boolean(), async (before, after, alternate) => {
        pane.stream.pause()
        await print(
          `\x1bc${before.join('')}${alternate ? `\x1b[?1049h\x1b[H${before.toReversed().join('')}` : ''}`,
        )
        const screen = new Screen()
        const agrees = async () =>
          expect.poll(() => screen.text(), { interval: 5, timeout: 5000 }).toBe(await pane.text())
        pane.stream.flow(screen, 100)
        await agrees()
        await print(after.join(''))
        await agrees()
        if (alternate) await print('\x1b[?1049l\rback')
        await agrees()
      }),
      { seed: 5, numRuns: 30 * SCALE, endOnFailure: true },
    )
  })

  test('resyncs in the middle of writes lose no line and repeat none', async () => {
    const counter = `i=0; until [ -e stop ] || [ $i = 4900 ]; do i=$((i + 1))
      printf '\\033[3'; printf '2m%d \\346' $i; printf '\\227\\245\\033[0m\\n'; [ $((i % 20)) = 0 ] && sleep 0.01
      done; echo end; exec cat`
    for (let round = 0; round < 3 * SCALE; round++) {
      const { pane, dir } = await testPane(binary, counter)
      const screen = new Screen()
      for (let resyncs = 0; resyncs < 10; resyncs++) {
        const seen = screen.snapshots
        if (resyncs % 2) pane.stream.pause()
        pane.stream.flow(screen, 5000)
        await expect.poll(() => screen.snapshots, { interval: 3 }).toBeGreaterThan(seen)
      }
      writeFileSync(join(dir, 'stop'), '')
      await expect.poll(() => screen.text()).toContain('end')
      const lines = (await screen.text({ history: true })).trimEnd().split('\n').slice(0, -1)
      expect(lines).toEqual(lines.map((_, index) => `${index + 1} 日`))
    }
  })

  test('a snapshot keeps colours, modes, wrapped lines and a half-written sequence', async () => {
    const { pane, print } = await printer(binary)
    const url = `https://example.com/${'x'.repeat(280)}`
    await print(
      `${url}\r\n\x1b[38;2;1;2;3mtinted\x1b[0m\r\n\x1b(0lqk\x1b(B\r\n\x1b[?1002h\x1b[?1006h\x1b[?1h`,
    )
    const screen = new Screen()
    pane.stream.flow(screen, 100)
    await expect.poll(() => screen.text()).toContain('tinted\n┌─┐')
    const lines = await screen.lines()
    expect(lines.slice(0, 5).map((line) => line.isWrapped)).toEqual([
      false,
      true,
      true,
      true,
      false,
    ])
    expect(lines[4].getCell(0).getFgColor()).toBe(0x010203)
    expect(screen.terminal.modes).toMatchObject({
      mouseTrackingMode: 'drag',
      applicationCursorKeysMode: true,
    })

    const split = await testPane(
      binary,
      "stty -echo; printf 'a\\033[3'; read x; printf '1mred'; exec cat",
    )
    await expect.poll(() => split.pane.text()).toMatch(/^a/)
    const late = new Screen()
    split.pane.stream.flow(late, 0)
    await expect.poll(() => late.snapshots).toBe(1)
    await split.pane.type(Buffer.from('\r'))
    await expect.poll(() => late.text()).toMatch(/^ared\n/)
  })

  test('a background ends where its text does, also on rows that scroll in', async () => {
    const { pane, print } = await printer(binary)
    const green = (text) => `\x1b[48;5;22m${text}\x1b[0m\r\n`
    const block = `${green('g'.repeat(80))}${green('gg')}plain\r\n${green('g'.repeat(85))}\r\n`
    await print(block.repeat(10))
    const screen = new Screen()
    pane.stream.flow(screen, 100)
    await expect.poll(() => screen.text()).toBe(await pane.text())
    for (const line of await screen.lines({ history: true })) {
      const cells = Array.from({ length: 80 }, (_, column) => line.getCell(column))
      expect(cells.map((cell) => cell.getBgColor() === 22)).toEqual(
        cells.map((cell) => cell.getChars() === 'g'),
      )
    }
  })

  test('a resize, or the loss of its clients, is followed by a true snapshot', async () => {
    const { pane, server, print } = await printer(binary)
    const screen = new Screen()
    pane.stream.flow(screen, 100)
    await print('z'.repeat(90))
    await pane.resize({ cols: 100, rows: 30 })
    await expect.poll(() => screen.terminal?.cols).toBe(100)
    expect(await screen.text()).toBe(await pane.text())

    const clients = await server.run(['list-clients', '-F', '#{client_pid}'])
    const [commands, stream] = clients.split('\n').map(Number)
    for (const pid of [stream, commands]) {
      process.kill(pid, 'SIGKILL')
      await expect
        .poll(async () =>
          (await server.run(['list-clients', '-F', '#{client_pid}']))
            .split('\n')
            .filter((other) => other !== String(pid)),
        )
        .toHaveLength(2)
    }
    await print('\r\nrecovered')
    await expect.poll(() => screen.text()).toContain('recovered')
  })
})
