import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { chromium, expect, type Page } from '@playwright/test'

/** The page of an app that another program started, with `--remote-debugging-port=0`. */
export async function windowOf(musterHome: string): Promise<Page> {
  const portFile = join(musterHome, 'window', 'DevToolsActivePort')
  let pages: Page[] = []
  // The file is missing, or names an earlier window's port, until the app listens.
  await expect(async () => {
    const port = Number.parseInt(readFileSync(portFile, 'utf8'), 10)
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`)
    pages = browser.contexts().flatMap((context) => context.pages())
    if (pages.length === 0) await browser.close()
    expect(pages).toHaveLength(1)
  }).toPass()
  return pages[0] as Page
}
