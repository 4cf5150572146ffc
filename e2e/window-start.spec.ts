import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from './harness/size'
import { expect, test } from './harness/window'
import { enter, muster, SHELL, startScript, untilEngineAnswers } from './harness/window-peers'
import { FleetPage } from './pages/fleet-page'

test(
  "the window opens though the login shell hangs, says so, and gives peers none of the console's variables",
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    writeFileSync(join(sandbox.home, '.profile'), 'echo Welcome; sleep 600\n')
    const window = await open({
      env: { APPIMAGE: '/x.AppImage', CLAUDECODE: '1', TMUX: '/outer,1,0' },
    })
    await expect(window.page.getByRole('button', { name: 'New peer' }).first()).toBeVisible()
    await expect(window.page.getByText(/did not finish starting/).first()).toBeVisible()

    await startScript(sandbox, 'shell', SHELL)
    const terminal = await enter(window, 'shell', 'ready>')
    await window.page.keyboard.type(
      'echo "found $(env | grep -cE \'^(APPIMAGE|CLAUDECODE|TMUX=|ELECTRON|CHROME|DBUS)\')"\n',
    )
    await expect.poll(() => terminal.text()).toContain('found 0')
  },
)

test('a tmux that is too old is explained as the window opens', async ({ sandbox, open }) => {
  writeFileSync(join(sandbox.home, 'tmux'), '#!/bin/sh\necho tmux 3.1c\n', { mode: 0o755 })
  const ui = new FleetPage(await open({ env: { PATH: `${sandbox.home}:${sandbox.env.PATH}` } }))
  await expect(
    ui.page.getByText('Install tmux 3.2 or later with your package manager'),
  ).toBeVisible()
  await expect(ui.toasts).toContainText('tmux 3.1c')
})

test('a yolo peer is marked, and the dialog offers yolo only where it can work', async ({
  sandbox,
  open,
}) => {
  const ui = new FleetPage(await open())
  await untilEngineAnswers(sandbox)
  await muster(
    sandbox,
    'add',
    'bold',
    '--runtime',
    'claude',
    '--cwd',
    sandbox.home,
    '--approval',
    'yolo',
  )
  await expect(ui.window.tile('bold').getByText('yolo', { exact: true })).toBeVisible()

  const root = process.getuid?.() === 0
  await ui.openNewPeer('Claude Code')
  await expect(ui.dialog.getByRole('radio', { name: 'Ask me (gated)' })).toBeChecked()
  await expect(ui.dialog.getByRole('radio', { name: 'Never ask (yolo)' })).toBeEnabled({
    enabled: !root,
  })
  await expect(ui.dialog.getByText('Run Muster as an ordinary user')).toBeVisible({ visible: root })
})

test('the dialog says what gated means for a runtime, and offers only the trust that it asks for', async ({
  open,
}) => {
  const ui = new FleetPage(await open())
  await ui.openNewPeer('Claude Code')
  await expect(ui.dialog.getByRole('checkbox', { name: 'MCP servers' })).toBeVisible()
  await ui.dialog.getByRole('radio', { name: 'Codex' }).check()
  await expect(ui.dialog).toContainText('in its folder without asking')
  await expect(ui.field('Trust this folder')).toBeVisible()
  await expect(ui.dialog.getByRole('checkbox', { name: 'MCP servers' })).toHaveCount(0)
})
