import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { hold } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('the new-peer dialog keeps the set-up in view, and what it shows is what runs', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const ran = join(sandbox.root, 'ran')
  await ui.command('Settings')
  await ui.dialog.getByRole('radio', { name: 'Presets' }).click()
  await ui.field('Model of workhorse').fill('my-own-model')
  await ui.field('Effort of workhorse').selectOption('max')
  await ui.submit('Done')
  await ui.command('Edit the global prompt')
  await buttonIn(ui.page, 'New hook or subagent').click()
  await ui.fill({ Name: 'note', Command: `touch ${ran}` })
  await ui.field('Event').selectOption('Stop')
  await ui.submit('Save')
  await expect(ui.page.getByRole('region', { name: 'Hooks and subagents' })).toContainText('note')

  await ui.openNewPeer('Codex')
  const panel = ui.dialog.getByRole('complementary', { name: 'What will run' })
  await expect(panel).toContainText('gpt-6.3-astra, medium effort (helm)')
  await ui.fill({ Folder: sandbox.repo('shop', { trusted: true }), 'First task': 'Begin.' })
  await expect(ui.field('Leave out my global instruction files')).toBeDisabled()
  await ui.field('Tier').selectOption('sweep')
  await expect(panel.getByRole('region', { name: 'Beside it' })).toContainText(
    'extends=":read-only"',
  )
  await expect(ui.field('Reviews that it may ask for')).toBeDisabled()

  await ui.dialog.getByRole('radio', { name: 'Claude Code' }).check()
  await ui.dialog.getByRole('radio', { name: 'Balanced' }).click()
  await expect(panel).toContainText('--model opus')
  await ui.dialog.getByRole('radio', { name: 'Solo' }).click()
  await ui.field('Tier').selectOption('workhorse')
  await ui.field('Leave out my global instruction files').check()
  await ui.field('note').check()
  await buttonIn(ui.dialog, 'Save as a preset…').click()
  await ui.fill({ 'Preset name': 'quick' })
  await ui.page.keyboard.press('Enter')
  await expect(ui.dialog.getByRole('radio', { name: 'Quick' })).toBeChecked()
  expect(await sandbox.json(['presets'])).toContainEqual(
    expect.objectContaining({
      name: 'quick',
      runtime: 'claude',
      tier: 'workhorse',
      globalInstructions: false,
    }),
  )
  await expect(panel).toContainText('--model my-own-model')
  await buttonIn(panel, /more from your login shell/).click()
  await expect(panel).toContainText('ANTHROPIC_AUTH_TOKEN=••••••')
  const shown = await panel
    .getByRole('region', { name: 'Command' })
    .getByRole('listitem')
    .allTextContents()
  await ui.submit('Start peer')

  await expect.poll(() => existsSync(ran)).toBe(true)
  expect(sandbox.model.turns[0]).toMatchObject({ model: 'my-own-model', effort: 'max' })
  const { status, sessionId } = await backstage.peer('shop')
  const argv = readFileSync(`/proc/${status.pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
  expect(shown.join(' ').replace("'<session>'", sessionId)).toBe(argv)

  await ui.act('shop', 'Edit…')
  await ui.field('note').uncheck()
  await ui.submit('Save')
  expect(await backstage.peer('shop')).toMatchObject({
    items: [],
    model: 'my-own-model',
    restartNeeded: true,
  })
})

test('Review shows the findings beside the diff, and sends them to the peer', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const files = { 'total.ts': 'export function total(price: number) {\n  return price\n}\n' }
  const peer = await backstage.claude('shop', undefined, files)
  writeFileSync(
    join(peer.cwd, 'total.ts'),
    'export function total(price: number, discount: number) {\n  return price + discount\n}\n',
  )
  writeFileSync(join(peer.cwd, 'logo.png'), Buffer.from([0, 1, 2]))
  await ui.act('shop', 'Review…')
  const diff = ui.dialog.getByRole('region', { name: 'Diff' })
  const findings = ui.dialog.getByRole('region', { name: 'Findings' })
  await expect(diff).toContainText(/logo.png.*return price \+ discount/)
  await ui.fill({ Goal: hold('Looking') })
  await buttonIn(ui.dialog, 'Start review').click()
  await expect(findings).toContainText('codex is reviewing')
  await buttonIn(ui.dialog, 'Cancel review').click()
  await expect(findings).toContainText(/FAILED.*It was cancelled/)
  await expect(buttonIn(ui.dialog, 'Send to shop')).toBeHidden()

  await buttonIn(ui.dialog, 'Review again…').click()
  await ui.fill({
    Goal: hold(
      '- `total.ts:2` adds the <b>discount</b>, so a coupon raises the price. Subtract it.',
    ),
  })
  await ui.field('Effort').selectOption('deep')
  await buttonIn(ui.dialog, 'Start review').click()
  await expect.poll(() => sandbox.model.turns.at(-1)?.effort).toBe('xhigh')
  await ui.page.keyboard.press('Escape')
  await expect.poll(() => sandbox.model.held).toBe(1)
  sandbox.model.release()
  await expect(ui.page.getByText('The review of shop is ACHIEVED').first()).toBeVisible()

  await ui.act('shop', 'Review…')
  await expect(findings).toContainText(/ACHIEVED by codex.*adds the <b>discount<\/b>/s)
  await expect(diff).toContainText('return price + discount')
  await buttonIn(ui.dialog, 'Send to shop').click()
  await expect(buttonIn(ui.dialog, 'Sent to shop')).toBeDisabled()
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain('a coupon raises the price')
})
