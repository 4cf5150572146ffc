import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { IN_LONG_RUN } from './harness/size'
import { enter, startRecorder } from './harness/window-peers'
import { bash, callTool } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

async function centreOf(element: Locator): Promise<[x: number, y: number]> {
  const box = await element.boundingBox()
  if (!box) throw new Error('The element is not drawn.')
  return [box.x + box.width / 2, box.y + box.height / 2]
}

test('a card that moves under the pointer is not allowed by that press', async ({
  ui,
  backstage,
}) => {
  const peers = []
  for (const name of ['one', 'two', 'six', 'ten']) {
    peers.push(await backstage.claude(name, bash('touch made')))
    await expect(ui.card(name)).toBeVisible()
  }
  const { mouse, keyboard } = ui.page
  const allow = (name: string): Locator => buttonIn(ui.card(name), 'Allow')
  await expect(allow('one')).toBeEnabled()
  const spot = await centreOf(allow('one'))

  await test.step('the second click of a double click, however late', async () => {
    await mouse.click(...spot)
    await expect(ui.card('one')).toBeHidden()
    await expect(allow('two')).toBeEnabled()
    expect(await centreOf(allow('two'))).toEqual(spot)
    await mouse.down({ clickCount: 2 })
    await mouse.up({ clickCount: 2 })
  })

  await test.step('a press during which the card moved', async () => {
    await mouse.down()
    await ui.page.getByRole('separator', { name: 'Approvals width' }).press('ArrowLeft')
    await expect(allow('two')).toBeEnabled()
    await mouse.up()
  })

  await test.step('a click in the very frame in which it moved', async () => {
    await allow('two').evaluate((button: HTMLElement) => {
      button.style.marginTop = '3px'
      button.click()
    })
    await expect(allow('two')).toBeEnabled()
  })
  expect(await backstage.waiting()).toEqual(['two', 'six', 'ten'])

  await test.step('a key that is held down', async () => {
    await ui.window.press('focusApprovals')
    await expect(ui.card('two')).toBeFocused()
    await keyboard.press('Tab')
    await keyboard.down('Enter')
    await expect(ui.card('two')).toBeHidden()
    await expect(allow('six')).toBeEnabled()
    await keyboard.down('Enter')
    await allow('six').focus()
    await keyboard.down('Enter')
    await keyboard.up('Enter')
  })

  await ui.deny('ten', '')
  await expect.poll(() => backstage.waiting()).toEqual(['six'])
  const made = peers.map(({ cwd }) => join(cwd, 'made'))
  await expect.poll(() => made.map(existsSync)).toEqual([true, true, false, false])
})

test('a card leaves the keyboard where it is, and shows markup and hidden characters as text', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const api = await backstage.claude('api')
  const recorded = await startRecorder(sandbox, 'notes')
  await enter(ui.window, 'notes', 'recording')
  const command = `touch '<img src=x onerror=alert(1)>' a\u202eb\u200b${'\n'.repeat(60)}touch last`
  await backstage.send(
    api,
    callTool('Bash', { command, description: '<b>Tidy</b>', run_in_background: true }),
  )

  const card = ui.card('api')
  await expect(buttonIn(card, 'Allow')).toBeEnabled()
  await ui.page.keyboard.type('y \n')
  await expect.poll(recorded).toBe('y \r')
  expect(await backstage.waiting()).toEqual(['api'])

  const content = card.getByTestId('content')
  expect(await content.textContent()).toBe(
    command.replace('\u202e', 'U+202E').replace('\u200b', 'U+200B'),
  )
  await expect(content.locator('mark')).toHaveText(['U+202E', 'U+200B'])
  await expect(content).toHaveCSS('font-variant-ligatures', 'none')
  await expect(card.locator('img, b')).toHaveCount(0)
  for (const text of ['61 lines', '<b>Tidy</b>', 'run_in_background: true', api.cwd]) {
    await expect(card).toContainText(text)
  }

  await ui.command('hide approvals')
  await expect(card).toBeHidden()
  await buttonIn(ui.page.getByRole('banner'), 'Approvals 1').click()
  await expect(card).toBeFocused()
})

test(
  'those who wait come first in the list, one key goes round them, and the pane can answer',
  IN_LONG_RUN,
  async ({ ui, backstage }) => {
    await backstage.program('quiet')
    const api = await backstage.claude('api', bash('touch made'))
    await expect(ui.card('api')).toBeVisible()
    await backstage.claude(
      'web',
      callTool('WebFetch', { url: 'https://example.invalid/', prompt: 'Read it' }),
    )
    await expect(ui.card('web')).toContainText('wants to use WebFetch')
    await expect(ui.card('web')).toContainText('"url": "https://example.invalid/"')
    await expect(ui.statusBar).toContainText('2 need you')

    await ui.window.press('toggleView')
    await expect.poll(() => ui.namesIn(ui.list)).toEqual(['api', 'web', 'quiet'])
    for (const name of ['api', 'web', 'api']) {
      await ui.window.press('nextWaiting')
      await expect(ui.zoom).toHaveAttribute('data-peer', name)
    }
    await expect.poll(() => ui.window.paneText('api')).toContain('1. Yes')
    await ui.page.keyboard.press('Enter')
    await expect(ui.card('api')).toBeHidden()
    await expect.poll(() => existsSync(join(api.cwd, 'made'))).toBe(true)
    await expect(ui.decided).toContainText('allowed by you in the pane')
  },
)

test('the Enter that picks a peer does not repeat into its pane', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const recorded = await startRecorder(sandbox, 'notes')
  await backstage.program('other')
  await ui.window.press('palette')
  await ui.page.keyboard.type('notes')
  await expect(ui.dialog.getByRole('option', { selected: true })).toContainText('running')
  await ui.page.keyboard.down('Enter')
  await expect(ui.window.terminal('notes').element.locator('textarea')).toBeFocused()
  await ui.page.keyboard.down('Enter')
  await ui.page.keyboard.up('Enter')

  await ui.page.keyboard.type('a')
  await ui.page.keyboard.down('Enter')
  await ui.page.keyboard.down('Enter')
  await expect.poll(recorded).toBe('a\r\r')
})
