import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './harness/window'
import { enter, SHELL, startScript } from './harness/window-peers'

test("the window opens though the login shell hangs, says so, and gives peers none of the console's variables", async ({
  sandbox,
  open,
}) => {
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
})
