import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { type AppWindow, expect, test } from './harness/window'
import { enter, SHELL, startScript, zoomInto } from './harness/window-peers'
import type { TerminalOnScreen } from './harness/window-terminal'

/** Shows its terminal's size, and adds each new one to the file `sizes`. */
const SIZE_WATCHER = `show() { clear; stty size | tee -a sizes; }; trap show WINCH; show; echo watching
  while :; do sleep 0.1; done`

/** Whether a text is painted inside the view, rather than cropped away. */
async function inSight(terminal: TerminalOnScreen, text: string): Promise<boolean> {
  const [{ y }, view] = await Promise.all([terminal.pointAt(text), terminal.element.boundingBox()])
  return view !== null && y > view.y && y < view.y + view.height
}

async function sizeInShell(window: AppWindow, terminal: TerminalOnScreen): Promise<string> {
  const mark = `size${Math.random().toString(36).slice(2, 6)}`
  await window.page.keyboard.type(`echo ${mark} $(stty size)\n`)
  const printed = new RegExp(`^${mark} (\\d+ \\d+)`, 'm')
  await expect.poll(() => terminal.text()).toMatch(printed)
  return printed.exec(await terminal.text())?.[1] ?? ''
}

test('the program and xterm.js agree on the size after the window is halved and enlarged', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  await startScript(sandbox, 'shell', SHELL)
  const terminal = await zoomInto(window, 'shell', 'ready>')
  for (const [width, height] of [
    [800, 480],
    [1920, 1200],
  ] as const) {
    const before = await terminal.size()
    await window.resize(width, height)
    await expect.poll(() => terminal.size()).not.toBe(before)
    expect(await sizeInShell(window, terminal)).toBe(await terminal.size())
  }
  const [screen, view] = await Promise.all([
    terminal.element.locator('.xterm-screen').boundingBox(),
    terminal.element.boundingBox(),
  ])
  for (const side of ['width', 'height'] as const) {
    const spare = (view?.[side] ?? 0) - (screen?.[side] ?? 0)
    expect(spare).toBeGreaterThanOrEqual(0)
    expect(spare).toBeLessThan(20)
  }
})

test('a bigger font gives the program fewer columns', async ({ sandbox, open }) => {
  const window = await open()
  await startScript(sandbox, 'shell', SHELL)
  const terminal = await zoomInto(window, 'shell', 'ready>')
  const before = (await terminal.state())?.cols ?? 0
  for (let step = 0; step < 2; step++) await window.press('fontBigger')
  await expect.poll(async () => (await terminal.state())?.cols).toBeLessThan(before)
})

test('a tile does not shrink a pane that an outside terminal is attached to', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  writeFileSync(join(sandbox.home, 'sizes'), '')
  await startScript(sandbox, 'wide', SIZE_WATCHER)
  const sizes = (): string[] => readFileSync(join(sandbox.home, 'sizes'), 'utf8').trim().split('\n')
  const terminal = window.terminal('wide')
  const outside = spawn(process.execPath, [sandbox.cli, 'attach', 'wide'], {
    cols: 200,
    rows: 50,
    name: 'xterm-256color',
    env: sandbox.env,
  })
  await expect.poll(() => terminal.size()).toMatch(/ 200$/)
  const attached = await terminal.size()
  await expect.poll(() => sizes().at(-1)).toBe(attached)
  const seen = sizes().length

  // A new view claims at once, so by the time that it shows the pane, its claim has lost.
  await window.resize(900, 600)
  await window.page.reload()
  await expect.poll(() => terminal.text()).toContain(attached)
  expect(await terminal.size()).toBe(attached)
  expect(sizes()).toHaveLength(seen)

  outside.kill()
  await expect.poll(async () => (await terminal.state())?.cols).toBeLessThanOrEqual(100)
})

test('a reflow of the grid crops a pane to its text and does not resize it', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  await startScript(
    sandbox,
    'first',
    'echo opening; until [ -e go ]; do sleep 0.1; done; seq -f "row %g." 200; cat',
  )
  const terminal = window.terminal('first')
  await expect.poll(async () => (await terminal.state())?.cols).toBe(100)
  const size = await terminal.size()

  for (const name of ['b', 'c', 'd', 'e', 'f']) await startScript(sandbox, name, 'echo here; cat')
  await expect.poll(() => window.paneText('f')).toContain('here')
  expect((await terminal.state())?.fontSize).toBeLessThanOrEqual(9)
  expect(await inSight(terminal, 'opening')).toBe(true)

  writeFileSync(join(sandbox.home, 'go'), '')
  await expect.poll(() => terminal.text()).toContain('row 200.')
  await expect.poll(() => inSight(terminal, 'row 200.')).toBe(true)
  expect(await inSight(terminal, (await terminal.rows())[0] ?? '')).toBe(false)
  expect(await terminal.size()).toBe(size)

  // The wheel reaches the first line, though it lies above the crop.
  await enter(window, 'first', 'opening')
  await expect(async () => {
    await window.page.mouse.wheel(0, -3000)
    expect(await inSight(terminal, 'opening')).toBe(true)
  }).toPass({ intervals: [10] })
})
