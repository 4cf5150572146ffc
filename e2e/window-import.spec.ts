import { IapeerFleet } from './harness/iapeer'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('the window imports a fleet, and accepts only a launch.env that it has shown', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const { dialog, page } = ui
  const iapeer = new IapeerFleet(sandbox)
  const entry = (name: string) => dialog.getByRole('region', { name, exact: true })
  const content = (model: string, more: string): string =>
    `PEER_START_ARGS=--model ${model} --dangerously-skip-permissions\nSHOP_TOKEN=hunter2\n${more}`
  await page.getByRole('button', { name: 'Import from iapeer' }).click()
  await expect(dialog).toContainText('There is no iapeer registry')

  iapeer.add('ada', 'claude', {
    profile: { description: 'Reviews <b>risky</b> diffs', wake_policy: 'ephemeral' },
    launchEnv: content('sonnet', 'STAGE=test'),
  })
  iapeer.add('bo', 'codex', { launchEnv: 'PEER_START_ARGS=-m scripted-two' })
  iapeer.add('cy', 'opencode', { profile: { approval_mode: 'gated' } })
  iapeer.add('clock', 'timer')
  await buttonIn(dialog, 'Read again').click()
  await expect(entry('ada')).toContainText('Reviews <b>risky</b> diffs')
  await expect(entry('Skipped')).toContainText('no adapter for its runtime, timer')
  await expect(dialog).not.toContainText('hunter2')
  await buttonIn(dialog, 'Reveal values').click()
  await expect(entry('ada')).toContainText('hunter2')
  const accept = entry('ada').getByLabel('Accept this launch.env')
  await accept.check()
  await entry('bo').getByLabel('Never ask').check()
  await ui.dialog.getByRole('checkbox', { name: 'cy', exact: true }).uncheck()

  await test.step('a file that changes behind the dialog stops the import', async () => {
    iapeer.setLaunchEnv('ada', content('opus', 'STAGE=test'))
    await buttonIn(dialog, 'Import 2 peers').click()
    await expect(dialog.getByRole('alert')).toContainText('The plan has changed')
    expect(await backstage.peers()).toEqual([])
    await buttonIn(dialog, 'Read again').click()
    await expect(accept).not.toBeChecked()
    await accept.check()
    await ui.submit('Import 2 peers')
    expect(await backstage.peers()).toMatchObject([
      { name: 'ada', approval: 'gated', model: 'opus', envNames: ['SHOP_TOKEN', 'STAGE'] },
      { name: 'bo', approval: 'yolo', model: null, launchEnv: 'new' },
    ])
  })

  await test.step('a later change is marked, and applies once it is accepted', async () => {
    iapeer.setLaunchEnv('ada', content('haiku', 'NODE_OPTIONS=--require ./extra.js'))
    const mark = buttonIn(ui.window.tile('ada'), 'launch.env has changed')
    await mark.click()
    await expect(dialog.getByRole('row')).toHaveText([
      /model.*opus.*haiku.*changed/,
      /SHOP_TOKEN•+$/,
      /NODE_OPTIONS--require \.\/extra\.js.*added/,
      /STAGE.*removed/,
    ])
    expect(await backstage.peer('ada')).toMatchObject({ model: 'opus' })
    await ui.submit('Accept')
    await expect(mark).toBeHidden()
    expect(await backstage.peer('ada')).toMatchObject({
      model: 'haiku',
      envNames: ['SHOP_TOKEN', 'NODE_OPTIONS'],
    })
  })

  await ui.command('import iapeer')
  await expect(entry('Skipped')).toContainText('It is imported already.')
  await ui.submit('Import 1 peer')
  await expect(ui.row('cy')).toBeVisible()

  await ui.act('cy', 'Edit prompt')
  await page.getByRole('button', { name: 'Import from iapeer' }).click()
  await expect(dialog).toContainText('There is no new peer')
})
