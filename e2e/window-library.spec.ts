import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import { IN_LONG_RUN } from './harness/size'
import { callEngine, muster } from './harness/window-peers'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'
import { put } from './world/repository'

const read = (path: string): string | null => (existsSync(path) ? readFileSync(path, 'utf8') : null)

test(
  'library texts are found, read, edited and given to peers',
  IN_LONG_RUN,
  async ({ ui, sandbox, backstage }) => {
    const ada = await backstage.program('ada')
    await backstage.program('bo')
    const { page } = ui
    const library = page.getByRole('navigation', { name: 'Library' })
    const source = page.getByRole('region', { name: 'Source', exact: true })
    const targets = page.getByRole('region', { name: 'Drop targets' })
    const row = (name: string) =>
      library.locator(`[data-file="library/${name}"]`).getByRole('button')
    const shelved = (name: string): string => join(sandbox.musterHome, 'library', name)
    const own = join(sandbox.musterHome, 'prompts', ada.id)
    const reviewer = read(shelved('reviewer.md')) ?? 'no starter'
    const drag = async (name: string, target: string | Locator): Promise<void> => {
      await row(name).hover()
      await page.mouse.down()
      await source.hover({ force: true })
      const item =
        typeof target === 'string' ? targets.getByRole('listitem', { name: target }) : target
      await item.hover()
      await item.hover({ position: { x: 20, y: 20 } })
      await expect(item).toHaveAttribute('data-over', 'true')
      await page.mouse.up()
      await expect(targets).toBeHidden()
    }

    await test.step('search in names and text, and read', async () => {
      await ui.command('search the library')
      await expect(library.getByRole('textbox')).toBeFocused()
      await page.keyboard.type('SECURITY holes')
      await expect(library.locator('[data-file]')).toHaveText([/^reviewer\.md.*security holes/])
      await page.keyboard.press('ArrowDown')
      await expect(source.getByRole('article').getByRole('heading')).toHaveText('Reviewer')
      await library.getByRole('textbox').press('Escape')
      await expect(library.locator('[data-file]')).toHaveCount(3)
    })

    await test.step('a drag onto a peer, the global scope and the stack', async () => {
      await drag('reviewer.md', 'ada')
      await expect(ui.dialog).toContainText('+# Reviewer')
      expect(existsSync(own)).toBe(false)
      await ui.submit('Apply')
      expect(read(join(own, 'reviewer.md'))).toBe(reviewer)
      await drag('test-first.md', 'Global scope')
      await ui.submit('Apply')
      expect(await muster(sandbox, 'prompt', 'ada')).toContain(reviewer)
      const other = await muster(sandbox, 'prompt', 'bo')
      expect(other).toContain('<!-- ~/.iapeer/test-first.md -->\n# Test first')
      expect(other).not.toContain('# Reviewer')
      await drag('coordinator.md', page.getByRole('navigation', { name: 'Layers' }))
      await expect(ui.dialog).toContainText('~/.iapeer/coordinator.md')
      await ui.submit('Cancel')
    })

    await test.step('a name that is taken is replaced only once that has been seen', async () => {
      put(join(own, 'reviewer.md'), 'My own words.\n')
      await drag('reviewer.md', 'ada')
      await expect(ui.dialog).toContainText('ada has another reviewer.md')
      await expect(buttonIn(ui.dialog, 'Preview…')).toBeDisabled()
      await ui.field('Name').fill('../up')
      await expect(ui.dialog).toContainText('a name holds no slash')
      await ui.field('Name').fill('reviewer')
      await buttonIn(ui.dialog, 'Replace…').click()
      await expect(ui.dialog).toContainText(/-My own words\..*\+# Reviewer/)
      expect(read(join(own, 'reviewer.md'))).toBe('My own words.\n')
      await ui.submit('Apply')
      expect(read(join(own, 'reviewer.md'))).toBe(reviewer)
    })

    await test.step('the same by keyboard, under another name', async () => {
      await row('coordinator.md').press('u')
      await expect(ui.field('For')).toBeFocused()
      await page.keyboard.type('ada')
      await page.keyboard.press('Tab')
      await page.keyboard.type('IAPEER')
      await expect(buttonIn(ui.dialog, 'Preview…')).toBeEnabled()
      await page.keyboard.press('Enter')
      await expect(buttonIn(ui.dialog, 'Apply')).toBeEnabled()
      await page.keyboard.press('Enter')
      await expect.poll(() => read(join(own, 'IAPEER.md'))).toBe(read(shelved('coordinator.md')))
      await expect(ui.dialog).toBeHidden()
    })

    await test.step('an edit changes the library, and no copy', async () => {
      await row('reviewer.md').click()
      await row('reviewer.md').press('Enter')
      await expect(source.getByRole('textbox', { name: 'Editor' })).toBeFocused()
      await page.keyboard.insertText('<img src=x> first\n\n')
      await source.getByRole('radio', { name: 'Read' }).click()
      await expect(source.getByRole('article')).toContainText('<img src=x> first')
      await buttonIn(source, 'Preview and apply').click()
      await ui.submit('Apply')
      expect(read(shelved('reviewer.md'))).toBe(`<img src=x> first\n\n${reviewer}`)
      expect(read(join(own, 'reviewer.md'))).toBe(reviewer)
    })

    await test.step('new, renamed, deleted and restored', async () => {
      await buttonIn(library, 'New library text').click()
      await ui.field('Name').fill('brief')
      await ui.submit('Create')
      await expect(source.getByRole('textbox', { name: 'Editor' })).toBeFocused()
      await page.keyboard.insertText('Be brief.')
      await buttonIn(source, 'Preview and apply').click()
      await ui.submit('Apply')
      await row('brief.md').press('F2')
      await ui.field('Name').fill('terse')
      await buttonIn(ui.dialog, 'Rename').click()
      await ui.submit('Move')
      await expect(row('terse.md')).toBeFocused()
      await page.keyboard.press('Delete')
      await ui.submit('Delete')
      expect(readdirSync(shelved('')).sort()).toEqual([
        'coordinator.md',
        'reviewer.md',
        'test-first.md',
      ])
      await library.getByText('Deleted texts (1)').click()
      await library.getByRole('button', { name: 'terse.md' }).click()
      await buttonIn(ui.dialog, 'Restore…').click()
      await ui.submit('Apply')
      expect(read(shelved('terse.md'))).toBe('Be brief.')
    })

    await test.step('a text that cannot be read says so, and cannot be used', async () => {
      put(shelved('latin.md'), Buffer.from('déjà vu', 'latin1'))
      await row('latin.md').click()
      await expect(source.getByRole('alert')).toContainText('latin.md is not UTF-8')
      await expect(row('latin.md')).toHaveAttribute('draggable', 'false')
      await expect(buttonIn(source, 'Use…')).toBeHidden()
    })
  },
)

test('two prompts are compared file by file and line by line', async ({
  ui,
  sandbox,
  backstage,
}) => {
  const [ada, bo] = [await backstage.program('ada'), await backstage.program('bo')]
  await backstage.program('cy')
  const own = ({ id }: { id: string }, name: string): string =>
    join(sandbox.musterHome, 'prompts', id, name)
  put(join(sandbox.home, '.iapeer', 'IAPEER.md'), 'For all.')
  put(join(sandbox.home, '.iapeer', 'style.md'), 'Tabs.')
  put(own(ada, 'role.md'), 'You build.')
  put(own(bo, 'role.md'), 'You test.')
  await callEngine(sandbox, 'peer.update', {
    peer: bo.id,
    changes: { promptOff: ['global/style.md'] },
  })
  const rows = ui.dialog.getByRole('table', { name: 'Files' }).locator('tbody tr')

  await ui.act('ada', 'Compare prompts…')
  await expect(rows).toHaveText([/^IAPEER.*same$/, /^role.*differs$/, /^style.*offonly ada$/])
  await expect(ui.dialog).toContainText(/-You build\..*\+You test\./)
  await expect(ui.dialog).toContainText('-Tabs.')
  put(own(bo, 'bad.md'), Buffer.of(0, 1))
  await expect(rows.nth(1)).toHaveText(/^bad.*noneproblem/)
  await expect(ui.dialog).toContainText(/Missing from the diff: .*bad\.md/)
  await ui.page.keyboard.press('Escape')

  await ui.command('edit prompt cy')
  await ui.page.getByRole('button', { name: 'Compare prompts' }).click()
  await expect(rows).toHaveText([/same$/, /^role.*none3 tokensonly ada$/, /same$/])
  await buttonIn(ui.dialog, 'Swap').click()
  await expect(ui.dialog).toContainText('-You build.')
  await ui.field('Second peer').selectOption('bo')
  await expect(ui.dialog).toContainText('+You test.')
})
