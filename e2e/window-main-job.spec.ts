import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { keysOf } from './harness/window'
import { enter } from './harness/window-peers'
import { bash } from './model'
import { buttonIn, FleetPage } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('three Claude peers: allow one, deny one, and allow one after a crash', async ({
  ui,
  open,
  sandbox,
}) => {
  const folders = { api: sandbox.repo('api'), web: sandbox.repo('web'), docs: sandbox.repo('docs') }
  const written = (folder: string): string | null => {
    const file = join(folder, 'out.txt')
    return existsSync(file) ? readFileSync(file, 'utf8') : null
  }
  const askToWrite = async (name: string): Promise<void> => {
    await enter(ui.window, name, '❯')
    await ui.page.keyboard.type(bash(`echo ${name} > out.txt`))
    await expect.poll(() => ui.window.paneText(name)).toMatch(/\[script:[\s\w-]+\]/)
    await ui.page.keyboard.press('Enter')
    await expect(ui.card(name).getByTestId('content')).toHaveText(`echo ${name} > out.txt`)
  }

  for (const [name, folder] of Object.entries(folders)) {
    await ui.openNewPeer('Claude Code')
    await ui.fill({ Name: name, Folder: folder })
    await ui.field('Trust this folder').check()
    await ui.submit('Start peer')
  }
  for (const name of Object.keys(folders)) {
    await expect(ui.standing(name)).toHaveText('idle')
    await expect(ui.window.tile(name)).toBeInViewport()
    await expect.poll(() => ui.window.paneText(name)).toContain('Claude Code')
  }

  await askToWrite('api')
  expect(written(folders.api)).toBeNull()
  await ui.allow('api')
  await expect.poll(() => written(folders.api)).toBe('api\n')

  await askToWrite('web')
  await ui.deny('web', 'Use the staging copy')
  await expect
    .poll(() => sandbox.model.toolResults.map(({ text }) => text).join())
    .toContain('Use the staging copy')
  expect(written(folders.web)).toBeNull()
  await expect(ui.decided.getByRole('img', { name: 'allowed' })).toBeVisible()
  await expect(ui.decided.getByRole('img', { name: 'denied' })).toBeVisible()

  await askToWrite('docs')
  await ui.window.kill()
  const reopened = new FleetPage(await open())
  await expect(reopened.card('docs')).toContainText('echo docs > out.txt')
  expect(written(folders.docs)).toBeNull()
  await reopened.allow('docs')
  await expect.poll(() => written(folders.docs)).toBe('docs\n')
  expect(written(folders.web)).toBeNull()
})

test('the main job can be done by keyboard alone', async ({ ui, sandbox }) => {
  const { keyboard } = ui.page
  const folder = sandbox.repo('shop')
  const tabTo = async (control) => {
    for (let presses = 0; presses < 40; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return
      await keyboard.press('Tab')
    }
    throw new Error(`Tab does not reach ${control}.`)
  }
  const ask = async (command) => {
    await expect(ui.page.locator('[data-terminal="shop"] textarea:focus')).toHaveCount(1)
    await expect(ui.row('shop')).toContainText(/idle|done/)
    await keyboard.type(bash(command))
    await expect.poll(() => ui.window.paneText('shop')).toMatch(/\[script:[\s\w-]+\]/)
    await keyboard.press('Enter')
    await expect(ui.card('shop')).toContainText(command)
    await ui.window.press('focusApprovals')
    await expect(buttonIn(ui.card('shop'), 'Allow')).toBeEnabled()
  }

  await ui.window.press('newPeer')
  await tabTo(ui.field('Folder'))
  await keyboard.type(folder)
  await tabTo(ui.field('Trust this folder'))
  await keyboard.press('Space')
  await tabTo(buttonIn(ui.dialog, 'Start peer'))
  await keyboard.press('Enter')

  await ask('touch allowed')
  await keyboard.press(keysOf('allow'))
  await expect.poll(() => existsSync(join(folder, 'allowed'))).toBe(true)

  await ui.command('attach shop')
  await ask('touch denied')
  await keyboard.press(keysOf('deny'))
  await keyboard.type('Not today\n')
  await expect.poll(() => JSON.stringify(sandbox.model.toolResults)).toContain('Not today')
  expect(existsSync(join(folder, 'denied'))).toBe(false)
})
