import { enter, zoomInto } from './harness/window-peers'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('menus work by mouse and by key, and the keyboard returns to where it was', async ({
  ui,
  backstage,
}) => {
  const { page, window } = ui
  for (const name of ['api', 'web']) await backstage.start(await backstage.program(name))
  await backstage.program('zzz')
  const menu = page.getByRole('menu')
  const item = (name) => page.getByRole('menuitem', { name })
  const keyboardOf = (name) => window.terminal(name).element.locator('textarea')
  const escapeTo = async (opener) => {
    await page.keyboard.press('Escape')
    await expect(menu).toBeHidden()
    await expect(opener).toBeFocused()
  }

  const terminal = await enter(window, 'web', 'this is web')
  await terminal.element.click({ button: 'right' })
  await expect(item('Copy')).toBeDisabled()
  await escapeTo(keyboardOf('web'))

  await ui.sidebar.press('ContextMenu')
  await expect(item('Zoom in')).toBeFocused()
  await page.keyboard.press('r')
  await expect(item('Restart')).toBeFocused()
  await escapeTo(ui.sidebar)

  const button = buttonIn(window.tile('api'), 'Actions for api')
  for (const key of ['Enter', 'Space', 'ArrowDown']) {
    await button.press(key)
    await expect(item('Zoom in')).toBeFocused()
    await escapeTo(button)
  }
  await button.click()
  // A right click in it must not bring up the menu of the current peer, which is another.
  await menu.click({ button: 'right', position: { x: 2, y: 20 } })
  await expect(menu).toHaveAccessibleName('Actions for api')
  await button.click()
  await expect(menu).toBeHidden()

  await window.resize(1000, 600)
  await expect.poll(() => page.evaluate(() => innerWidth)).toBe(1000)
  await button.click()
  await expect(menu).toBeInViewport({ ratio: 1 })
  await page.getByRole('region', { name: 'Grid' }).evaluate((grid) => grid.scrollBy(0, 100))
  await expect(menu).toBeHidden()

  await window.tile('web').scrollIntoViewIfNeeded()
  await zoomInto(window, 'web', 'this is web')
  await ui.row('api').hover()
  await page.mouse.down()
  await expect.poll(() => window.terminal('api', 'full').text()).toContain('this is api')
  await page.mouse.up()
  await expect(keyboardOf('api')).toBeFocused()
  await ui.row('web').click({ modifiers: ['ControlOrMeta'] })
  await expect(ui.row('web')).toHaveAttribute('aria-selected', 'true')
  await expect(ui.row('api')).toHaveAttribute('aria-current', 'true')
})
