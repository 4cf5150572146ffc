import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './harness/window'
import { enter, muster, startClaude, startRecorder, startScript } from './harness/window-peers'

const BRACKETED_PASTE = '\\033[?2004h'

test('keys reach the program as a terminal would send them, and shortcuts do not', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'keys')
  await enter(window, 'keys', 'recording')
  const keys = [
    'Control+c',
    'Control+v',
    'Control+w',
    'Control+q',
    'Control+k',
    'Control+Shift+Minus',
  ]
  for (const key of [...keys, 'Tab', 'ArrowUp', 'Escape']) await window.page.keyboard.press(key)
  await window.press('toggleSidebar')
  await window.press('copy')
  await window.page.keyboard.type('Aé.')
  await expect.poll(received).toBe('\x03\x16\x17\x11\x0b\x1f\t\x1b[A\x1bAé.')
})

test("a program's queries are answered once, by tmux", async ({ sandbox, open }) => {
  const window = await open()
  const queries = '\\033[c\\033[>c\\033[6n\\033]11;?\\007'
  const script = `stty raw -echo; : > input; printf waiting; read -n1; printf '${queries}asked'; cat > input`
  await startScript(sandbox, 'asker', script)
  const terminal = await enter(window, 'asker', 'waiting')
  await window.page.keyboard.type('g')
  await expect.poll(() => terminal.text()).toContain('asked')
  await window.page.keyboard.type('!')
  const received = (): string => readFileSync(join(sandbox.home, 'input'), 'utf8')
  await expect.poll(received).toMatch(/!$/)
  for (const reply of [/\x1b\[\?[\d;]+c/g, /\x1b\[>[\d;]+c/g, /\x1b\[\d+;\d+R/g]) {
    expect(received().match(reply)).toHaveLength(1)
  }
  // Whether tmux knows the colour depends on its version.
  expect(received().split('\x1b]11;').length).toBeLessThanOrEqual(2)
})

test('an input method sends only its committed text, once, and fires no shortcut', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'ime')
  await enter(window, 'ime', 'recording')
  const devtools = await window.page.context().newCDPSession(window.page)
  const compose = (text: string): Promise<unknown> =>
    devtools.send('Input.imeSetComposition', {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    })
  const [SHIFT, ZOOM] = [8, process.platform === 'darwin' ? 4 : 10]
  const press = async (
    key: string,
    windowsVirtualKeyCode: number,
    modifiers = 0,
  ): Promise<void> => {
    for (const type of ['rawKeyDown', 'keyUp'] as const) {
      await devtools.send('Input.dispatchKeyEvent', {
        type,
        key,
        code: key,
        windowsVirtualKeyCode,
        modifiers,
      })
    }
  }

  await compose('nihon')
  await press('Shift', 16, SHIFT)
  await compose('にほん')
  // Input methods differ in whether they report the key's own code or 229.
  await press('Enter', 229)
  await press('Enter', 13)
  await press('Enter', 13, SHIFT)
  await press('Enter', 13, ZOOM)
  await devtools.send('Input.insertText', { text: '日本' })
  await window.page.keyboard.type('!')

  await expect.poll(received).toBe('日本!')
  await expect(window.page.getByTestId('zoom')).toHaveCount(0)
})

test('Shift+Enter makes one prompt of two lines', async ({ sandbox, open }) => {
  const window = await open()
  await startClaude(sandbox, 'agent')
  const terminal = await enter(window, 'agent', '❯')
  const { keyboard } = window.page
  await keyboard.type('a')
  await keyboard.press('Shift+Enter')
  await keyboard.type('b')
  await expect.poll(() => terminal.text()).toMatch(/❯\sa\s*\n\s+b/)
  await keyboard.press('Enter')
  await expect.poll(() => sandbox.model.userTexts).toEqual(['a\nb'])
})

test('twelve lines pasted after a restart are one prompt', async ({ sandbox, open }) => {
  const first = await open()
  await startClaude(sandbox, 'agent')
  await first.kill()

  const window = await open()
  const terminal = await enter(window, 'agent', '❯')
  const lines = Array.from({ length: 12 }, (_, index) => `line ${index + 1}`).join('\n')
  await window.setClipboard(lines)
  await window.press('paste')
  await expect.poll(() => terminal.text()).toContain('Pasted text')
  await window.page.keyboard.press('Enter')
  await expect.poll(() => sandbox.model.userTexts).toEqual([expect.stringContaining(lines)])
})

test('the context menu pastes, and the text cannot end its own brackets', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'menu', BRACKETED_PASTE)
  const terminal = await enter(window, 'menu', 'recording')
  await window.setClipboard('one\x1b[201~\ntwo')
  await terminal.element.click({ button: 'right' })
  await window.page.getByRole('menuitem', { name: 'Paste' }).click()
  await expect.poll(received).toBe('\x1b[200~one[201~\rtwo\x1b[201~')
})

test('dropped files arrive as their paths', async ({ sandbox, open }) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'drop')
  const files = ['plain.txt', 'two words.txt'].map((name) => join(sandbox.home, name))
  for (const file of files) writeFileSync(file, '')
  const point = await (await enter(window, 'drop', 'recording')).pointAt('recording')
  const devtools = await window.page.context().newCDPSession(window.page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files, dragOperationsMask: 1 }
    await devtools.send('Input.dispatchDragEvent', { type, ...point, data })
  }
  await expect.poll(received).toBe(`${files[0]} '${files[1]}' `)
})

test('a pasted image is saved, and arrives as its path', async ({ sandbox, open }) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'image')
  await enter(window, 'image', 'recording')
  await window.copyImage(7, 5)
  await window.press('paste')
  await expect.poll(received).toMatch(/\.png $/)
  expect(received()).toContain(join(sandbox.musterHome, 'images'))
  const png = readFileSync(received().trim())
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
    'PNG',
    7,
    5,
  ])
})

test('the last screen of a sleeping peer is dimmed and takes no input', async ({
  sandbox,
  open,
}) => {
  const window = await open()
  const received = await startRecorder(sandbox, 'sleeper')
  const terminal = await enter(window, 'sleeper', 'recording')
  await muster(sandbox, 'sleep', 'sleeper')
  await expect(terminal.element).toHaveAttribute('data-live', 'false')
  expect(await terminal.text()).toContain('recording')
  await terminal.element.locator('textarea').pressSequentially('lost')

  await muster(sandbox, 'start', 'sleeper')
  await expect(terminal.element).toHaveAttribute('data-live', 'true')
  await enter(window, 'sleeper', 'recording')
  await window.page.keyboard.type('heard')
  await expect.poll(received).toBe('heard')
})
