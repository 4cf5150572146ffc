import { type Browser, chromium, type Page } from '@playwright/test'
import { findProgram } from '../../scripts/setup/programs.mjs'
import { test as base, expect } from '../harness/window'
import { seriousFaults } from '../tour/axe'

export { expect }

const PHONE = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
  ignoreHTTPSErrors: true,
}

/** It calls nobody but the address that it is given. */
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
]

/** `phone` gives the system's Chromium at the size of a phone, each time with a storage of its own. */
export const test = base.extend<{ phone(): Promise<Page> }>({
  phone: async ({ sandbox }, use) => {
    const executablePath = findProgram('chromium') ?? findProgram('chromium-browser')
    if (!executablePath) throw new Error('Chromium is not on the PATH. Install it.')
    const browser: Browser = await chromium.launch({
      executablePath,
      args: QUIET,
      env: sandbox.env,
    })
    const errors: string[] = []
    await use(async () => {
      const page = await (await browser.newContext(PHONE)).newPage()
      page.setDefaultTimeout(30_000)
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
      page.on(
        'console',
        (line) => /Content Security Policy/.test(line.text()) && errors.push(line.text()),
      )
      return page
    })
    await browser.close()
    expect(errors).toEqual([])
  },
})

export async function pairPhone(page: Page, link: string, name: string): Promise<void> {
  await page.goto(link)
  await page.getByLabel('Name of this device').fill(name)
  await page.getByRole('button', { name: 'Pair', exact: true }).tap()
  await expect(page.getByText(`${name} may`)).toBeVisible()
}

export function showTab(page: Page, name: string): Promise<void> {
  return page.getByRole('navigation').getByRole('button', { name }).tap()
}

/** Has axe look at each theme, and leaves a picture of it among the test's results. */
export async function photograph(page: Page, name: string): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme)
    expect.soft(await seriousFaults(page), name).toEqual([])
    await page.screenshot({
      path: test.info().outputPath(`${name}-${colorScheme}.png`),
      scale: 'css',
    })
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true)
}
