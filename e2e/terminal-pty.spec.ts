import { type AppWindow, expect, test } from './harness/window'
import { muster, SHELL, startScript, zoomInto } from './harness/window-peers'
import type { TerminalOnScreen } from './harness/window-terminal'
import { isAlive } from './world/processes'

async function openTab(
  window: AppWindow,
  tab: 'Attach' | 'Shell',
  prompt: string,
): Promise<TerminalOnScreen> {
  await window.page.getByTestId('zoom').getByRole('tab', { name: tab }).click()
  const terminal = window.terminal('peer', tab === 'Attach' ? 'attach' : 'shell')
  await expect.poll(() => terminal.text()).toContain(prompt)
  await expect(terminal.element.locator('textarea')).toBeFocused()
  return terminal
}

async function shellPid(window: AppWindow, shell: TerminalOnScreen): Promise<number> {
  await window.page.keyboard.type('echo "pid $$."\n')
  await expect.poll(() => shell.text()).toMatch(/pid \d+\./)
  return Number(/pid (\d+)\./.exec(await shell.text())?.[1])
}

test("the attach view types into the peer, also when the console runs inside the user's tmux", async ({
  sandbox,
  open,
}) => {
  const socket = `${sandbox.root}/outer.sock`
  const outer = async (...args: string[]): Promise<string> =>
    (await sandbox.run('tmux', ['-S', socket, '-f', '/dev/null', ...args])).stdout
  await outer('new-session', '-d', '-s', 'mine', 'cat')
  const describeOuter = (): Promise<string> =>
    outer(
      'list-panes',
      '-a',
      '-F',
      '#{session_name} #{session_attached} #{pane_pid} #{pane_width}',
      ';',
      'show',
      '-g',
    )
  const before = await describeOuter()
  expect(before).toMatch(/^mine 0 /)
  const TMUX = (await outer('display', '-p', '#{socket_path},#{pid},0')).trim()

  const window = await open({ env: { TMUX, TMUX_PANE: '%0' } })
  await startScript(sandbox, 'peer', SHELL)
  await zoomInto(window, 'peer', 'ready>')
  const attach = await openTab(window, 'Attach', 'ready>')
  await window.page.keyboard.type('echo "sum $((20 + 22)) [$TMUX]"\n')
  await expect.poll(() => attach.text()).toContain('sum 42 []')
  expect(await muster(sandbox, 'screen', 'peer')).toContain('sum 42')

  const whileAttached = sandbox.pids().length
  await window.page.getByRole('tab', { name: 'Terminal' }).click()
  await expect.poll(() => window.terminal('peer', 'full').text()).toContain('sum 42')
  await expect.poll(() => sandbox.pids().length).toBeLessThan(whileAttached)
  expect(await describeOuter()).toBe(before)
})

test("the shell view runs in the peer's folder, follows the window and outlasts a flood", async ({
  sandbox,
  open,
}) => {
  const cwd = sandbox.repo('shop')
  const window = await open()
  await startScript(sandbox, 'peer', SHELL, cwd)
  await zoomInto(window, 'peer', 'ready>')
  const shell = await openTab(window, 'Shell', 'shop')
  const { keyboard } = window.page
  await keyboard.type('seq 300000; echo "in $PWD"\n')
  await expect.poll(() => shell.text()).toContain(`300000\nin ${cwd}`)

  const before = await shell.size()
  await window.resize(1100, 700)
  await expect.poll(() => shell.size()).not.toBe(before)
  await keyboard.type('stty size\n')
  await expect.poll(() => shell.rows()).toContain(await shell.size())

  await keyboard.type('exit 3\n')
  await expect(window.page.getByText('The shell ended with status 3.')).toBeVisible()
  await window.page.getByRole('button', { name: 'New shell' }).click()
  await expect.poll(() => shell.text()).toMatch(/^\S*shop [$#]$/)
})

const ENDINGS: Record<string, (window: AppWindow) => Promise<unknown>> = {
  'its view closes': (window) => window.press('zoom'),
  'the page is loaded again': (window) => window.page.reload(),
  'the console is killed': (window) => window.kill(),
}

for (const [ending, end] of Object.entries(ENDINGS)) {
  test(`a shell ends when ${ending}`, async ({ sandbox, open }) => {
    const window = await open()
    await startScript(sandbox, 'peer', SHELL, sandbox.repo('shop'))
    await zoomInto(window, 'peer', 'ready>')
    const pid = await shellPid(window, await openTab(window, 'Shell', 'shop'))
    // Whatever starts while the shell is open could inherit its terminal, and keep it open.
    await startScript(sandbox, 'later', 'cat')
    expect(isAlive(pid)).toBe(true)
    await end(window)
    await expect.poll(() => isAlive(pid)).toBe(false)
  })
}
