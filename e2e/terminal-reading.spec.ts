import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from './harness/sandbox'
import { IN_LONG_RUN, LONG } from './harness/size'
import { type AppWindow, expect, test } from './harness/window'
import { enter, muster, SHELL, startRecorder, startScript, zoomInto } from './harness/window-peers'
import type { TerminalOnScreen } from './harness/window-terminal'

async function clickLink(
  window: AppWindow,
  terminal: TerminalOnScreen,
  text: string,
): Promise<void> {
  const { mouse, keyboard } = window.page
  const { x, y } = await terminal.pointAt(text)
  await mouse.move(x, y)
  await expect(terminal.element.locator('.xterm')).toHaveAttribute('title', new RegExp(text))
  await keyboard.down('ControlOrMeta')
  await mouse.click(x, y)
  await keyboard.up('ControlOrMeta')
}

async function expectEqualToTmux(sandbox: Sandbox, window: AppWindow, name: string): Promise<void> {
  await expect(async () => {
    const inTmux = (await muster(sandbox, 'screen', name)).replace(/ +$/gm, '').trimEnd()
    expect((await window.terminal(name).rows()).join('\n').trimEnd()).toBe(inTmux)
  }).toPass()
}

test('a long URL printed before the window opened is copied as one line', async ({
  sandbox,
  open,
}) => {
  const url = `https://example.com/${'0123456789'.repeat(28)}`
  await sandbox.serve()
  await startScript(sandbox, 'printer', `echo ${url}; echo end; cat`)
  const window = await open()
  const terminal = await zoomInto(window, 'printer', 'end')
  const { x, y } = await terminal.pointAt('https')
  await window.page.mouse.click(x, y, { clickCount: 3 })
  await window.press('copy')
  await expect.poll(() => window.clipboard()).toBe(url)
})

test('a pane can neither read nor write the clipboard', async ({ sandbox, open }) => {
  const window = await open()
  await window.setClipboard('private')
  const requests = `\\033]52;c;?\\007\\033]52;c;${btoa('planted')}\\007`
  await startScript(
    sandbox,
    'nosy',
    `stty raw -echo; : > input; printf waiting; read -n1; printf '${requests}asked'; cat > input`,
  )
  const terminal = await enter(window, 'nosy', 'waiting')
  await window.page.keyboard.type('g')
  await expect.poll(() => terminal.text()).toContain('asked')
  await window.page.keyboard.type('!')
  const received = (): string => readFileSync(join(sandbox.home, 'input'), 'utf8')
  await expect.poll(received).toMatch(/!$/)
  expect(received()).not.toContain(btoa('private'))
  expect(await window.clipboard()).toBe('private')
})

test('a program that tracks the mouse gets the wheel and clicks', async ({ sandbox, open }) => {
  await sandbox.serve()
  const received = await startRecorder(sandbox, 'mouse', '\\033[?1000h\\033[?1006h')
  const window = await open()
  const { x, y } = await (await enter(window, 'mouse', 'recording')).pointAt('cording')
  await window.page.mouse.click(x, y)
  await window.page.mouse.wheel(0, -120)
  await expect.poll(received).toContain('\x1b[<0;3;1M\x1b[<0;3;1m\x1b[<64;3;1M')
})

test('the wheel scrolls history, and neither output nor a resize moves the view', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const script =
    'seq -f "old %g" 400; until [ -e go ]; do sleep 0.1; done; seq -f "new %g" 200; cat'
  await startScript(sandbox, 'log', script)
  const terminal = await zoomInto(window, 'log', 'old 400')
  const topRow = async (): Promise<string | undefined> => (await terminal.rows())[0]
  const atBottom = await topRow()
  await terminal.element.hover()
  await window.page.mouse.wheel(0, -600)
  await expect.poll(topRow).not.toBe(atBottom)
  const reading = await topRow()

  writeFileSync(join(sandbox.home, 'go'), '')
  await expect.poll(() => terminal.text()).toContain('new 200')
  expect(await topRow()).toBe(reading)

  const size = await terminal.size()
  await window.resize(1200, 700)
  await expect.poll(() => terminal.size()).not.toBe(size)
  await expect.poll(topRow).toBe(reading)

  await window.page.keyboard.type('x')
  await expect.poll(() => terminal.rows()).toContain('new 200')
})

test('search finds text in the history, newest first, and gives the keyboard back', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  await startScript(
    sandbox,
    'log',
    'echo Needle one; seq 1500; echo needle two; seq 300; echo end; cat',
  )
  const terminal = await zoomInto(window, 'log', 'end')
  const { page } = window
  const count = page.locator('.terminal-search output')
  await window.press('find')
  await expect(page.getByLabel('Find in terminal')).toBeFocused()
  await page.keyboard.type('needle')
  await expect(count).toHaveText('2 of 2')
  await expect.poll(() => terminal.rows()).toContain('needle two')
  await page.keyboard.press('Enter')
  await expect(count).toHaveText('1 of 2')
  await expect.poll(() => terminal.rows()).toContain('Needle one')
  await page.getByLabel('Match case').click()
  await expect(count).toHaveText('1 of 1')
  await page.getByLabel('Find in terminal').fill('haystack')
  await expect(count).toHaveText('No matches')

  await page.keyboard.press('Escape')
  await expect(count).toHaveCount(0)
  await page.keyboard.type('typed')
  await expect.poll(() => terminal.text()).toMatch(/end\ntyped$/)
})

test('a web link opens with the modifier, and no other kind of link opens', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const opened = await window.app.evaluateHandle(({ shell }) => {
    const urls: string[] = []
    shell.openExternal = async (url) => void urls.push(url)
    return urls
  })
  await startScript(sandbox, 'links', 'echo see https://example.com/docs now; cat')
  const terminal = await zoomInto(window, 'links', 'now')
  const { x, y } = await terminal.pointAt('example')
  await window.page.mouse.click(x, y)
  await clickLink(window, terminal, 'docs')
  await expect.poll(() => opened.jsonValue()).toEqual(['https://example.com/docs'])

  const reply = await window.page.evaluate(
    `muster.call('browser.open', { url: 'file://${sandbox.home}' })`,
  )
  expect(reply).toMatchObject({
    ok: false,
    message: expect.stringContaining('only http and https'),
  })
  expect(await opened.jsonValue()).toHaveLength(1)
})

test("path:line opens in the editor on the PATH, from the peer's folder", async ({
  sandbox,
  open,
}) => {
  const cwd = sandbox.repo('my shop', { files: { 'src/cart.ts': '' } })
  const record = join(sandbox.home, 'editor.args')
  writeFileSync(join(sandbox.root, 'bin', 'code'), `#!/bin/sh\nprintf '%s|' "$@" > ${record}\n`, {
    mode: 0o755,
  })
  const window = await open()
  await startScript(sandbox, 'build', 'echo "error at src/cart.ts:12:5 failed"; cat', cwd)
  await clickLink(window, await zoomInto(window, 'build', 'failed'), 'cart')
  await expect
    .poll(() => existsSync(record) && readFileSync(record, 'utf8'))
    .toBe(`--goto|${cwd}/src/cart.ts:12:5|`)

  const missing = join(cwd, 'src', 'cart.ts')
  rmSync(missing)
  await clickLink(window, window.terminal('build'), 'cart')
  await expect(window.page.getByText(`There is no file at ${missing}`)).toBeVisible()
})

test(
  'many panes that are hidden and shown while they stream end up equal to tmux',
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    const window = await open()
    test.slow()
    const names = Array.from({ length: LONG ? 20 : 12 }, (_, index) => `pane-${index + 10}`)
    // Each line is written in two parts that split a character, and some lines wrap.
    const stream = `n=0; until [ -e stop ]; do n=$((n+1))
    printf '\\033[3%dm%d 漢字かな \\360\\237' $((n%7+1)) $n; sleep 0.3
    printf '\\230\\200 \\033[1;48;2;9;40;90m%0*d\\033[0m 한글\\n' $((n%5*30)) $n; done; echo finished; cat`
    for (const name of names) await startScript(sandbox, name, stream)

    const show = async (name: string, text: string): Promise<void> => {
      await window.tile(name).scrollIntoViewIfNeeded()
      await expect.poll(() => window.paneText(name), { intervals: [50] }).toContain(text)
    }
    // Showing one tile shows its neighbours too.
    const stops = names.filter((_, index) => index % 4 === 3)
    for (const name of [...stops, ...stops.toReversed()]) await show(name, '😀')
    // Those off screen have no terminal at all.
    await expect(window.terminal(names.at(-1)).element).toHaveCount(0)

    writeFileSync(join(sandbox.home, 'stop'), '')
    for (const name of names) {
      await show(name, 'finished')
      await expectEqualToTmux(sandbox, window, name)
    }
  },
)

test('a flood can be interrupted from the window, and the pane then equals tmux', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  await startScript(sandbox, 'flood', SHELL)
  const terminal = await zoomInto(window, 'flood', 'ready>')
  await window.page.keyboard.type('seq 999999999\n')
  await expect.poll(async () => Number((await terminal.rows())[0])).toBeGreaterThan(300_000)
  await window.page.keyboard.press('Control+c')
  await expect.poll(() => terminal.rows()).toContain('ready>')
  await expectEqualToTmux(sandbox, window, 'flood')
})
