import { spawn } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { ensureBundles } from './setup/bundles.mjs'
import { withVirtualDisplay } from './setup/display.mjs'
import { prepare } from './setup/prepare.mjs'
import { statusOf } from './setup/programs.mjs'
import { ROOT } from './setup/project.mjs'
import { announce, SetupError, task } from './setup/task.mjs'

const DOCS = join(ROOT, 'docs')

/**
 * @param {import('node:stream').Readable} progress
 * @returns {Promise<string>} The demo's throwaway folder, once it is ready.
 */
async function untilReady(progress) {
  let folder = ''
  for await (const line of createInterface(progress)) {
    if (line === 'ready') return folder
    announce(line)
    folder = line.match(/^Making .* in (\/.*)$/)?.[1] ?? folder
  }
  throw new SetupError('The demo ended before it was ready.')
}

/**
 * @param {string} folder
 * @returns {Promise<void>}
 */
async function photograph(folder) {
  const { chromium } = await import('@playwright/test')
  const address = readFileSync(join(folder, 'muster', 'window', 'DevToolsActivePort'), 'utf8')
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${address.split('\n')[0]}`)
  const page = browser.contexts()[0]?.pages()[0]
  if (!page) throw new SetupError('The demo has no window.')
  await page.setViewportSize({ width: 1600, height: 960 })
  await page.emulateMedia({ colorScheme: 'dark' })
  await page.getByRole('button', { name: 'Allow' }).nth(1).waitFor()
  // Far enough into the review that its tile has something to show.
  await page.getByText('first can lose money').first().waitFor({ timeout: 60_000 })
  await page.screenshot({ path: join(DOCS, 'screenshot.png') })

  await page.getByRole('tab', { name: 'Mail' }).click()
  await page.getByRole('option', { name: 'docs and reviewer' }).click()
  await page.getByTestId('message').nth(1).waitFor()
  await page.screenshot({ path: join(DOCS, 'mail-view.png') })

  await page.getByRole('tab', { name: 'Prompts' }).click()
  await page.getByLabel('Prompt of', { exact: true }).selectOption({ label: 'api' })
  await page.getByText('Known peers').nth(1).waitFor()
  // Past the first layer, which names this machine and its user.
  await page
    .getByRole('region', { name: 'Preview', exact: true })
    .getByText('<!-- ~/.iapeer/IAPEER.md -->')
    .evaluate((line) => line.scrollIntoView())
  await page.screenshot({ path: join(DOCS, 'composer.png') })
  await browser.close()
}

await task(async () => {
  await prepare({ testing: true })
  await ensureBundles()
  return withVirtualDisplay(async (display) => {
    const args = [join(ROOT, 'dist', 'demo.js'), '--remote-debugging-port=0']
    const env = { ...process.env, ...display }
    const demo = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] })
    const ended = statusOf(demo)
    try {
      await photograph(await untilReady(demo.stdout))
      announce(`Wrote the pictures in ${DOCS}`)
    } finally {
      demo.stdout.resume()
      demo.kill()
      await ended
    }
    return 0
  })
})
