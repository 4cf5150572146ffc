import { appendFileSync, cpSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/setup/project.mjs'
import { windowOf } from './harness/devtools'
import { IN_LONG_RUN } from './harness/size'
import { expect, test } from './harness/test'

const NOT_SOURCES = ['.git', '.cache', 'node_modules', 'dist', 'test-results']

test(
  'npm run dev reloads the page in place, and restarts for main',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    // A copy, because the test edits sources and other tests are using `dist/`.
    const clone = sandbox.repo('clone', { files: {} })
    for (const name of readdirSync(ROOT).filter((entry) => !NOT_SOURCES.includes(entry))) {
      cpSync(join(ROOT, name), join(clone, name), { recursive: true })
    }
    symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'))

    const dev = sandbox.spawn('node', [join(clone, 'scripts/dev.mjs'), '--remote-debugging-port=0'])
    const page = await windowOf(sandbox.musterHome)
    await expect(page.getByRole('button', { name: 'New peer' }).first()).toBeVisible()

    await page.evaluate('window.notReloaded = true')
    appendFileSync(join(clone, 'renderer/app/App.tsx'), "\ndocument.title = 'Edited'\n")
    await expect(page).toHaveTitle('Edited')
    expect(await page.evaluate('window.notReloaded')).toBe(true)

    appendFileSync(join(clone, 'electron/main.ts'), "\nconsole.log('main was edited')\n")
    await expect.poll(() => dev.output.stdout).toContain('main was edited')
    await expect.poll(() => page.isClosed()).toBe(true)

    const restarted = await windowOf(sandbox.musterHome)
    await expect(restarted.getByRole('button', { name: 'New peer' }).first()).toBeVisible()
    await restarted.close()
    expect((await dev.ended).code).toBe(0)
  },
)
