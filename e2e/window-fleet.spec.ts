import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_SETTINGS } from '#shared/settings'
import { IN_LONG_RUN } from './harness/size'
import { callEngine } from './harness/window-peers'
import { buttonIn, FleetPage } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('twenty peers: only those on screen are drawn, and a selection acts as one', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const [shop, infra] = [sandbox.repo('shop'), sandbox.repo('infra')]
  for (let number = 1; number <= 20; number++) {
    await backstage.program(`p${number}`, number <= 15 ? shop : infra)
  }
  await expect(ui.sidebar.getByRole('group', { name: 'infra' }).locator('[data-peer]')).toHaveCount(
    5,
  )
  await ui.command('select all')
  const selection = ui.page.getByRole('toolbar', { name: 'Selection' })
  await buttonIn(selection, 'Start').click()
  await expect(ui.statusBar).toContainText('20 running')

  const terminals = ui.page.locator('[data-terminal]')
  expect(await terminals.count()).toBeLessThanOrEqual(8)
  await ui.command('p20')
  await expect(ui.window.tile('p20')).toBeInViewport()
  await expect.poll(() => ui.window.paneText('p20')).toContain('this is p20')
  await ui.page.keyboard.type('typed here')
  await expect.poll(() => ui.window.paneText('p20')).toContain('typed here')
  await expect(ui.window.terminal('p1').element).toHaveCount(0)

  await ui.window.resize(1024, 700)
  await ui.window.press('toggleView')
  await expect(ui.list.locator('[data-peer="p20"]')).toBeInViewport()
  await expect(ui.list.locator('[data-peer="p1"]')).toHaveCount(0)
  await expect(terminals).toHaveCount(0)

  await ui.window.press('filter')
  await ui.page.keyboard.type('infra')
  await expect.poll(() => ui.namesIn(ui.list)).toEqual(['p16', 'p17', 'p18', 'p19', 'p20'])
  for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown'])
    await ui.page.keyboard.press(key)
  await buttonIn(selection, 'Stop').click()
  await buttonIn(ui.statusBar, '3 stopped').click()
  await expect.poll(() => ui.namesIn(ui.list)).toEqual(['p16', 'p17', 'p18'])
  expect((await backstage.peers()).filter(({ status }) => status.state === 'live')).toHaveLength(17)

  await ui.page.getByLabel('Filter peers').fill('nothing like this')
  await buttonIn(ui.page.getByRole('main'), 'Show all peers').click()
  await expect(ui.sidebar.locator('[data-peer]')).toHaveCount(20)
})

test(
  'order, pins and layout are there again at the next start',
  IN_LONG_RUN,
  async ({ ui, backstage, open }) => {
    for (const name of ['a', 'b', 'c', 'd']) await backstage.program(name)
    const grid = ui.page.getByRole('region', { name: 'Grid' })
    const expectOrder = async (order: string): Promise<void> => {
      await expect.poll(() => ui.namesIn(ui.sidebar)).toEqual([...order])
      expect(await ui.namesIn(grid)).toEqual([...order])
    }

    await ui.row('a').dragTo(ui.row('c'))
    await expectOrder('bcad')
    await ui.window.tile('d').getByRole('heading').dragTo(ui.window.tile('b'))
    await expectOrder('dbca')
    await ui.sidebar.press('Home')
    await ui.sidebar.press('Alt+ArrowDown')
    await expectOrder('bdca')
    await ui.act('a', 'Pin')
    await expectOrder('abdc')

    await ui.page.getByRole('separator', { name: 'Sidebar width' }).press('ArrowRight')
    await ui.command('hide approvals')
    await ui.page.getByRole('radio', { name: 'List' }).click()
    await ui.row('c').click()
    await ui.sidebar.getByRole('treeitem', { name: 'Pinned' }).click()
    await ui.window.quit()

    const again = new FleetPage(await open())
    await expect(again.zoom).toHaveAttribute('data-peer', 'c')
    await expect(again.sidebar).toHaveCSS('width', '232px')
    expect(await again.namesIn(again.sidebar)).toEqual([...'bdc'])
    await expect(again.page.getByRole('complementary', { name: 'Approvals' })).toBeHidden()
    await again.window.press('zoom')
    await expect.poll(() => again.namesIn(again.list)).toEqual([...'abdc'])
  },
)

test('settings reach the engine and the window', async ({ ui, sandbox }) => {
  await ui.window.chooseMenuItem('settings')
  await ui.dialog.getByRole('radio', { name: 'Dark' }).click()
  await expect(ui.page.locator('html')).toHaveCSS('color-scheme', 'dark')
  await ui.dialog.getByRole('radio', { name: 'Light' }).click()
  await expect(ui.page.locator('html')).toHaveCSS('color-scheme', 'light')
  await buttonIn(ui.dialog, 'Bigger').click()
  await ui.field('Put the peers to sleep').click()
  await ui.fill({ 'Claude Code binary': '~/bin/agent', 'Editor command': 'edit {file}' })
  await ui.page.keyboard.press('Escape')
  await expect
    .poll(() => callEngine(sandbox, 'settings.get', {}))
    .toEqual({
      ...DEFAULT_SETTINGS,
      theme: 'light',
      fontSize: 14,
      onQuit: 'sleep',
      editor: 'edit {file}',
      binaries: { claude: `${sandbox.home}/bin/agent` },
    })
})

test('a missing runtime is explained before anything is typed', async ({ open, sandbox }) => {
  const ui = new FleetPage(await open({ env: { MUSTER_CLAUDE_BIN: `${sandbox.home}/missing` } }))
  await ui.openNewPeer('Claude Code')
  await expect(ui.dialog.getByRole('radio', { name: 'Claude Code' })).toHaveAccessibleDescription(
    /missing/,
  )
})

test('a refused action becomes a toast that stays until dismissed', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const folder = sandbox.repo('gone')
  await backstage.program('api', folder)
  rmSync(folder, { recursive: true })
  await ui.act('api', 'Start')
  await expect(ui.toasts).toContainText(folder)
  await buttonIn(ui.toasts, 'Dismiss').click()
  await expect(ui.toasts).toBeEmpty()
})

test('when its engine dies, the window connects again and the panes go on', async ({
  open,
  backstage,
  sandbox,
}) => {
  const engine = await sandbox.serve()
  await backstage.start(await backstage.program('api'))
  const ui = new FleetPage(await open())
  await expect(ui.statusBar).toContainText('Engine runs outside this window')
  await engine.kill()
  await expect(ui.statusBar).not.toContainText(/outside|Connecting/)
  await ui.row('api').click()
  await expect.poll(() => ui.window.paneText('api')).toContain('this is api')
  await ui.page.keyboard.type('still here')
  await expect.poll(() => ui.window.paneText('api')).toContain('still here')
})

test('a window with no engine says why, and connects once that is put right', async ({
  open,
  sandbox,
}) => {
  const obstacle = join(sandbox.musterHome, 'run')
  mkdirSync(sandbox.musterHome, { recursive: true })
  writeFileSync(obstacle, '')
  writeFileSync(join(sandbox.musterHome, 'settings.json'), '{ damaged')
  const ui = new FleetPage(await open())
  await expect(ui.page.getByRole('alert')).toContainText(/Not connected.*run/)
  rmSync(obstacle)
  await expect(ui.page.getByRole('region', { name: 'Welcome' })).toBeVisible()
  await expect(ui.page.getByRole('alert')).toBeHidden()
  await expect(ui.toasts).toContainText('settings.json')

  await ui.page.reload()
  await expect(ui.statusBar).toContainText('tmux')
  await expect(ui.toasts).toBeEmpty()
})

test('the keyboard returns to the terminal, and a shell outlives a look at another tab', async ({
  ui,
  backstage,
}) => {
  for (const name of ['a', 'b']) {
    await backstage.start(await backstage.program(name))
    // Until then it shows a sleeping peer, which takes no keys.
    await expect.poll(() => ui.window.paneText(name)).toContain(`this is ${name}`)
  }
  const typesInto = async (peer: string, text: string): Promise<void> => {
    await expect(ui.window.terminal(peer).element.locator('textarea')).toBeFocused()
    await ui.page.keyboard.type(`${text}\n`)
    await expect.poll(() => ui.window.paneText(peer)).toContain(text)
  }
  await ui.window.press('nextPeer')
  await typesInto('a', 'first')
  await ui.window.press('nextPeer')
  await ui.window.press('shortcuts')
  await expect(ui.dialog).toContainText('Next peer that needs you')
  await ui.page.keyboard.press('Escape')
  await typesInto('b', 'after a dialog')

  await ui.sidebar.press('Shift+F10')
  await ui.page.getByRole('menuitem', { name: 'Open a shell' }).press('Enter')
  await typesInto('b', 'kept=yes')
  await ui.zoom.getByRole('tab', { name: 'Terminal' }).click()
  await ui.zoom.getByRole('tab', { name: 'Shell' }).click()
  await typesInto('b', 'echo "<$kept>"')
  await expect.poll(() => ui.window.paneText('b')).toContain('<yes>')

  await ui.window.press('zoom')
  await typesInto('b', 'back in the grid')
})

test('the top bar fits the window at every width', async ({ ui, backstage }) => {
  await backstage.program('one')
  await expect(ui.row('one')).toBeVisible()
  const bar = ui.page.getByRole('banner')
  // Each is the narrowest width of a layout.
  for (const width of [1320, 1180, 960, 780, 640]) {
    await ui.window.resize(width, 700)
    await expect.poll(() => ui.page.evaluate(() => innerWidth)).toBe(width)
    await expect(bar.getByRole('button', { name: 'New peer' }), `at ${width}`).toBeInViewport({
      ratio: 1,
    })
    await expect(bar.getByRole('tab', { name: 'Activity' })).toBeInViewport({ ratio: 1 })
  }
})
