import { writeFileSync } from 'node:fs'
import { databaseOf, digestsOf, sql } from './cli/damage'
import { addCommand, isAlive, started } from './cli/fleet'
import { expect, test } from './harness/window'

test('the window offers the last backup, and brings back only the allow rules that are chosen', async ({
  sandbox,
  open,
}) => {
  const engine = await sandbox.serve()
  const box = await started(addCommand(sandbox, 'box', 'echo still running; exec cat'))
  const id = await box.send('Before the damage.')
  await sandbox.json(['rule', 'add', '--fleet', '--allow-command', 'ls', '--allow-command', 'make'])
  await engine.stop()
  writeFileSync(databaseOf(sandbox), '')

  const window = await open()
  const { page } = window
  const banner = page.getByRole('alert').filter({ hasText: 'The database was damaged' })
  await expect(banner).toContainText('made just now, and holds 1 peer, 2 rules, 1 message')
  await expect.poll(() => window.paneText('box')).toContain('still running')
  await banner.getByRole('button').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText(`set aside as ${databaseOf(sandbox)}.damaged-`)
  await dialog.getByRole('checkbox', { name: 'allow command make' }).check()
  await dialog.getByRole('button', { name: 'Restore' }).click()

  await expect(banner).toBeHidden()
  await expect(page.getByText('Restored 0 peers, 1 rule, 1 message')).toBeVisible()
  expect(await sandbox.json(['rule', 'ls'])).toMatchObject([{ pattern: 'make' }])
  expect(await box.message(id)).toMatchObject({ status: 'failed' })
  await box.keys('typed afterwards')
  await expect.poll(() => window.paneText('box')).toContain('typed afterwards')
})

test('the window refuses a newer database untouched', async ({ sandbox, open }) => {
  const engine = await sandbox.serve()
  const { pid } = await (await started(addCommand(sandbox, 'box', 'exec cat'))).row()
  await engine.stop()
  await sql(sandbox, databaseOf(sandbox), ['PRAGMA user_version = 999'], { crash: true })
  const files = digestsOf(sandbox, 'muster.db')

  const window = await open()
  await expect(window.page.getByRole('alert')).toContainText(/newer Muster .* Upgrade Muster/)
  await window.quit()
  expect(digestsOf(sandbox, 'muster.db')).toEqual(files)
  expect(isAlive(pid)).toBe(true)
})
