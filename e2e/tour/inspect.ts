import { LONG } from '../harness/size'
import { callEngine } from '../harness/window-peers'
import { expect, test } from '../pages/test'
import { seriousFaults } from './axe'

const SMALL = { width: 1024, height: 700 }
const LARGE = { width: 2560, height: 1440 }
const LOOKS = [
  { theme: 'light', size: SMALL },
  { theme: 'dark', size: SMALL },
  { theme: 'dark', size: LARGE },
  { theme: 'light', size: LARGE },
].slice(0, LONG ? undefined : 1)

/** Controls that the window's edge cuts off, with nothing to scroll them into view. */
function cutOff(page) {
  return page.evaluate(() => {
    const scrolls = (element) =>
      element &&
      (/auto|scroll/.test(getComputedStyle(element).overflow) || scrolls(element.parentElement))
    return [...document.querySelectorAll('button, input, select')]
      .filter((control) => {
        const { right, bottom } = control.getBoundingClientRect()
        return (right > innerWidth + 1 || bottom > innerHeight + 1) && !scrolls(control)
      })
      .map(({ outerHTML }) => `cut off: ${outerHTML.slice(0, 160)}`)
  })
}

/** Opens each view in each look, leaves a picture among the test's results, and gives what is wrong. */
export async function inspect(ui, sandbox, views) {
  const { page } = ui
  const faults = new Map()
  for (const { theme, size } of LOOKS) {
    await callEngine(sandbox, 'settings.update', { theme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', theme)
    await page.setViewportSize(size)
    await ui.command('Dismiss notifications')
    for (const [name, open] of Object.entries(views)) {
      const label = `${name}-${theme}-${size.width}`
      await test.step(label, async () => {
        await expect((await open(ui)).filter({ visible: true }).first()).toBeVisible()
        for (const fault of [...(await seriousFaults(page)), ...(await cutOff(page))])
          if (!faults.has(fault)) faults.set(fault, `${label}: ${fault}`)
        await page.screenshot({ path: test.info().outputPath(`${label}.png`) })
        await expect(async () => {
          const floating = ui.dialog.or(page.getByRole('menu'))
          if (await floating.count()) await page.keyboard.press('Escape')
          await expect(floating).toHaveCount(0, { timeout: 500 })
        }).toPass()
      })
    }
  }
  return [...faults.values()]
}
