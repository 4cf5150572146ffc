import { randomBytes } from 'node:crypto'
import { mkdir, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Page } from './page'

/** Long enough for a conversation that is resumed after a holiday to find its images. */
const KEEP_MS = 30 * 24 * 60 * 60 * 1000

export function servePastedImages(page: Page, folder: string): void {
  page.handle('image.save', async ({ type, data }) => {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await removeOld(folder)
    const file = join(folder, `${randomBytes(6).toString('hex')}.${type.replace('image/', '')}`)
    await writeFile(file, data, { mode: 0o600 })
    return file
  })
}

async function removeOld(folder: string): Promise<void> {
  const files = (await readdir(folder)).map((name) => join(folder, name))
  await Promise.allSettled(
    files.map(async (file) => {
      if (Date.now() - (await stat(file)).mtimeMs > KEEP_MS) await rm(file)
    }),
  )
}
