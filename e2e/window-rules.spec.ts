import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { callEngine, muster } from './harness/window-peers'
import { bash, sequence, writeFile } from './model'
import { ApprovalsPage } from './pages/approvals-page'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('a rule made from a card decides later requests, until it is edited or revoked', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const commands = [
    'touch first',
    'touch second',
    'touch third && mkdir compound',
    'mkdir edited',
    'touch fourth',
    'mkdir revoked',
    'mkdir .codex',
  ]
  const api = await backstage.claude('api', sequence(...commands.map(bash)))
  const made = (name: string): boolean => existsSync(join(api.cwd, name))
  const view = new ApprovalsPage(ui)
  const { dialog, page } = ui
  const card = ui.card('api')
  const confirm = buttonIn(dialog, 'Always allow')

  await test.step('Always says what the rule covers', async () => {
    await buttonIn(card, 'Always…').click()
    await expect(ui.field('Pattern')).toHaveValue(/^touch/)
    await expect(dialog.getByRole('radio', { name: 'This session' })).toBeChecked()
    await ui.fill({ Pattern: 'touch other' })
    await expect(dialog).toContainText('This does not cover the request.')
    await ui.fill({ Pattern: 'touch' })
    await expect(dialog).toContainText('Saving will allow this request.')
  })

  await test.step('neither a held Enter nor a double click saves it', async () => {
    await expect(confirm).toBeEnabled()
    await page.keyboard.down('Enter')
    await expect(confirm).toBeFocused()
    await page.keyboard.down('Enter')
    await page.keyboard.up('Enter')
    await confirm.hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    expect(await callEngine(sandbox, 'rule.list', {})).toEqual([])
  })

  await test.step('the next such command runs unasked, and a compound one waits', async () => {
    await ui.submit('Always allow')
    await expect(card).toContainText('mkdir compound')
    expect(['first', 'second', 'third'].map(made)).toEqual([true, true, false])
    await view.tab('Approvals').click()
    await expect(view.rule('touch')).toContainText('one session of api')
    await view.rule('touch').getByRole('button', { name: 'allow touch' }).click()
    await expect(view.rule('touch').getByRole('listitem')).toHaveText([/second/, /first/])
    await view.search.fill('by rule')
    await expect(view.requests).toHaveText([/second.*allow command touch/, /first/])
  })

  await test.step('the dialog counts on the saved rule for the other half', async () => {
    await buttonIn(card, 'Always…').click()
    await buttonIn(dialog, 'Leave this one out').first().click()
    await expect(ui.field('Pattern')).toHaveValue('mkdir compound')
    await expect(dialog).toContainText('Saving will allow this request.')
    await ui.submit('Cancel')
    await ui.deny('api', '')
  })

  await test.step('an edit allows what waits, and no longer what it allowed before', async () => {
    await expect(card).toContainText('mkdir edited')
    await buttonIn(view.rule('touch'), 'Edit').click()
    await ui.fill({ Pattern: 'mkdir' })
    await view.choose('The fleet')
    await expect(dialog).toContainText('Saving will allow 1 waiting request.')
    await ui.submit('Always allow')
    await expect(card).toContainText('touch fourth')
    expect(made('edited')).toBe(true)
  })

  await test.step('a new rule denies, and a revoked one allows nothing', async () => {
    await view.revoke('mkdir')
    await ui.command('new rule')
    await view.choose('Deny')
    await ui.field('Peer').selectOption('api')
    await view.choose('This session')
    await ui.fill({ Pattern: 'touch' })
    await ui.submit('Always deny')
    await expect(card).toContainText('mkdir revoked')
    expect(['third', 'compound', 'fourth', 'revoked'].filter(made)).toEqual([])
    await ui.deny('api', '')
  })

  await test.step('the dialog says why no rule allows a request, and notices its end', async () => {
    await expect(card).toContainText('mkdir .codex')
    await buttonIn(card, 'Always…').click()
    await expect(dialog.getByRole('note')).toContainText('No rule can allow this request.')
    await ui.field('Pattern').first().fill('mkdir')
    await expect(dialog).toContainText('This does not cover the request.')
    const [waiting] = await callEngine(sandbox, 'approval.list', {})
    await muster(sandbox, 'deny', waiting?.id ?? '')
    await expect(dialog).toContainText('The request waits no more.')
    await expect(dialog.getByRole('listitem').first()).toContainText(/denied.*mkdir revoked/)
    await ui.submit('Cancel')
  })

  await test.step('the list follows the command line, and a failed save loses nothing', async () => {
    await muster(sandbox, 'rule', 'add', '--peer', 'api', '--allow-command', 'npm test')
    await buttonIn(view.rule('npm test'), 'Edit').click()
    await ui.fill({ Pattern: 'npm run lint' })
    const rules = await callEngine(sandbox, 'rule.list', {})
    await muster(sandbox, 'rule', 'rm', rules.at(-1)?.id ?? '')
    await confirm.click()
    await expect(dialog.getByRole('alert')).toContainText(/rule/i)
    await expect(ui.field('Pattern')).toHaveValue('npm run lint')
    await ui.submit('Cancel')
    await expect(view.rule('npm')).toBeHidden()
  })

  await test.step("an edit's rule is its path, which can be widened to a folder", async () => {
    const files = ['src/a.ts', 'src/deep/b.ts', 'src/../beside.ts']
    await backstage.send(
      api,
      sequence(...files.map((file) => writeFile(`${api.cwd}/${file}`, 'x'))),
    )
    await buttonIn(card, 'Always…').click()
    await expect(ui.field('Pattern')).toHaveValue(/src\/a\.ts$/)
    await ui.fill({ Pattern: 'src/**' })
    await expect(dialog).toContainText('Saving will allow this request.')
    await ui.submit('Always allow')
    await expect(card).toContainText('beside.ts')
    expect(files.map(made)).toEqual([true, true, false])
    await ui.deny('api', '')
  })

  await test.step('a rule is marked once its session is over', async () => {
    await expect(view.rule('touch')).not.toContainText('session over')
    await expect(ui.statusBar).toContainText(/1 (done|idle)/)
    await muster(sandbox, 'clear', 'api')
    await expect(view.rule('touch')).toContainText('session over')
  })
})
