import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Peer } from '#shared/peer'
import { resolveHome } from '../electron/engine/home'
import { windowOf } from './harness/devtools'
import { crashPage, killPage, pagePid } from './harness/page-crash'
import type { Sandbox } from './harness/sandbox'
import { IN_LONG_RUN } from './harness/size'
import { AppWindow } from './harness/window'
import { callEngine, enter, SHELL, startScript, zoomInto } from './harness/window-peers'
import { bash } from './model'
import { FleetPage } from './pages/fleet-page'
import { expect, test } from './pages/test'
import { isAlive, signal } from './world/processes'

async function tmux(sandbox: Sandbox, { id }: Peer, ...args: string[]): Promise<string> {
  const socket = resolveHome(sandbox.env).tmuxSocket(id)
  return (await sandbox.run('tmux', ['-u', '-S', socket, ...args])).stdout.trimEnd()
}

const notConnected = ({ page }: AppWindow) =>
  page.getByRole('alert').filter({ hasText: 'Not connected to the engine' })

test(
  'a crashed page comes back with its card and its screens, and leaves nothing',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const ada = await backstage.claude('ada', bash('touch made'))
    await startScript(sandbox, 'peer', SHELL)
    const peer = (await backstage.peer('peer')) as Peer
    await expect(ui.card('ada')).toContainText('touch made')
    const terminals = async (): Promise<string[]> => {
      const clients = await tmux(
        sandbox,
        peer,
        'list-clients',
        '-F',
        '#{client_control_mode} #{client_pid}',
      )
      return clients.split('\n').flatMap((line) => (line.startsWith('0 ') ? line.slice(2) : []))
    }
    await zoomInto(ui.window, 'peer', 'ready>')
    await ui.page.keyboard.type('printf "\\e[32m進捗 %s\\e[0m\\n" $((6 * 7))\n')

    let { window } = ui
    for (const tab of ['Attach', 'Shell'] as const) {
      await window.page.getByTestId('zoom').getByRole('tab', { name: tab }).click()
      const terminal = window.terminal('peer', tab === 'Attach' ? 'attach' : 'shell')
      await expect.poll(() => terminal.text()).toMatch(tab === 'Attach' ? /進捗 42/ : /[$#]/)
      if (tab === 'Shell') {
        await window.page.keyboard.type('echo "pid $$."\n')
        await expect.poll(() => terminal.text()).toMatch(/pid \d+\./)
      }
      const [pid] =
        tab === 'Attach' ? await terminals() : (/(?<=pid )\d+/.exec(await terminal.text()) ?? [])
      expect(isAlive(Number(pid))).toBe(true)

      await crashPage(window)
      window = new AppWindow(window.app, await windowOf(sandbox.musterHome))
      await expect.poll(() => isAlive(Number(pid))).toBe(false)
      await expect(new FleetPage(window).card('ada')).toContainText('touch made')
      if (!(await window.page.getByTestId('zoom').isVisible()))
        await zoomInto(window, 'peer', 'ready>')
    }

    // A view that the engine still counted as zoomed would keep the pane at its size.
    await window.page.getByTestId('zoom').getByRole('tab', { name: 'Terminal' }).click()
    await window.press('zoom')
    for (const [name, record] of Object.entries({ ada, peer })) {
      const tile = window.terminal(name, 'tile')
      await expect(async () => {
        expect((await tile.rows()).join('\n').trimEnd()).toBe(
          await tmux(sandbox, record, 'capture-pane', '-p'),
        )
      }).toPass()
    }
    expect(await terminals()).toEqual([])
    expect(existsSync(join(ada.cwd, 'made'))).toBe(false)
    await new FleetPage(window).allow('ada')
    await expect.poll(() => existsSync(join(ada.cwd, 'made'))).toBe(true)
  },
)

test(
  'a page that keeps crashing is left to the owner, and the engine goes on',
  IN_LONG_RUN,
  async ({ open, sandbox }) => {
    const window = await open()
    await startScript(sandbox, 'peer', SHELL)
    // No test can click a native dialog.
    const asked = await window.app.evaluateHandle(({ dialog }) => {
      const seen = { message: '', answer: (_button: number): void => {} }
      dialog.showMessageBox = (options: unknown) =>
        new Promise((resolve) => {
          seen.message = (options as Electron.MessageBoxOptions).message
          seen.answer = (response) => resolve({ response, checkboxChecked: false })
        })
      return seen
    })
    for (let count = 0; count < 3; count++) await crashPage(window)
    await killPage(window)
    await expect.poll(() => asked.evaluate(({ message }) => message)).toMatch(/keeps failing/)
    expect(await callEngine(sandbox, 'peer.list', {})).toMatchObject([
      { status: { state: 'live' } },
    ])
    expect(await pagePid(window)).toBe(0)

    await asked.evaluate(({ answer }) => answer(0))
    await expect.poll(() => pagePid(window)).toBeGreaterThan(0)
    const again = new AppWindow(window.app, await windowOf(sandbox.musterHome))
    await expect.poll(() => again.paneText('peer')).toContain('ready>')
  },
)

test(
  'a window says that its engine is frozen, drops keys meanwhile, and recovers',
  IN_LONG_RUN,
  async ({ open, sandbox }) => {
    const engine = await sandbox.serve()
    await startScript(sandbox, 'peer', SHELL)
    const window = await open()
    const terminal = await enter(window, 'peer', 'ready>')

    signal(engine.pid, 'SIGSTOP')
    await expect(notConnected(window)).toContainText(`${engine.pid}, is stopped or stuck`)
    await window.page.keyboard.type('echo blind\n')
    signal(engine.pid, 'SIGCONT')

    await expect(notConnected(window)).toBeHidden()
    await enter(window, 'peer', 'ready>')
    await window.page.keyboard.type('echo "sum $((20 + 22))"\n')
    await expect.poll(() => terminal.text()).toContain('sum 42')
    expect(await terminal.text()).not.toContain('blind')
  },
)

test(
  'commands and a new window name a frozen engine, and the window outlives it',
  IN_LONG_RUN,
  async ({ open, sandbox }) => {
    const engine = await sandbox.serve()
    // It ignores the polite signals, so a command to stop it is under way when the engine freezes.
    await startScript(
      sandbox,
      'stubborn',
      "trap 'touch told' TERM HUP; while :; do sleep 0.1; done",
    )
    await startScript(sandbox, 'peer', SHELL)
    const underWay = sandbox.muster(['stop', 'stubborn'])
    await expect.poll(() => existsSync(join(sandbox.home, 'told')), { intervals: [20] }).toBe(true)
    signal(engine.pid, 'SIGSTOP')

    const [window, ...outcomes] = await Promise.all([open(), underWay, sandbox.muster(['ls'])])
    expect(outcomes).toMatchObject([
      { code: 1, stderr: expect.stringMatching(/^[^\n]*stopped answering.*engine\.pid.*\n$/) },
      { code: 1, stderr: expect.stringMatching(/^[^\n]*does not answer.*engine\.pid.*\n$/) },
    ])
    await expect(notConnected(window)).toContainText('stopped or stuck')

    await engine.kill()
    await expect.poll(() => window.paneText('peer')).toContain('ready>')
    await expect(notConnected(window)).toBeHidden()
    expect(await callEngine(sandbox, 'engine.info', {})).toMatchObject({ host: 'window' })
  },
)
