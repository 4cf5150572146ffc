import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { started } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { enter, untilEngineAnswers } from '../harness/window-peers'
import { bash, say } from '../model'
import { buttonIn } from '../pages/fleet-page'
import { PromptsPage } from '../pages/prompts-page'
import { expect, test } from '../pages/test'
import { addHost, machineNamed, program } from './machines'

const shoot = (ui, name) => ui.page.screenshot({ path: test.info().outputPath(`${name}.png`) })

test('an agent on a host is started, watched and approved from the window, across a cut link', async ({
  ui,
  sandbox,
}) => {
  const box = await machineNamed(sandbox, 'box', { trusted: false })
  const app = box.sandbox.repo('app')
  await ui.command('Hosts')
  await buttonIn(ui.dialog, 'Add a host…').click()
  await ui.fill({ Name: 'box', 'SSH target': 'box' })
  await buttonIn(ui.dialog, 'Add host').click()
  await expect.poll(() => ui.window.paneText('ssh')).toContain('key fingerprint')
  await shoot(ui, 'login')
  await ui.page.keyboard.type('yes\n')
  await expect(ui.dialog).toContainText('box is added')
  await expect(ui.dialog.getByRole('listitem').filter({ hasText: /^claude/ })).toContainText(
    'logged in',
  )
  await shoot(ui, 'checks')
  await buttonIn(ui.dialog, 'Done').click()
  await buttonIn(ui.dialog.getByRole('group', { name: 'box' }), 'Add a workspace…').click()
  await ui.fill({ Name: 'app', Folder: app })
  await buttonIn(ui.dialog, 'Add').click()
  await buttonIn(ui.dialog, 'Clean-up: off…').click()
  await ui.field('Keep each workspace’s .agent/tmp/ small').check()
  await buttonIn(ui.dialog, 'Save').click()
  await expect(buttonIn(ui.dialog, 'Clean-up: on…')).toBeVisible()
  expect(await box.call('settings.get')).toMatchObject({ cleanTmp: true, cleanTmpMb: 512 })
  await shoot(ui, 'settings')
  await ui.submit('Done')

  await ui.openNewPeer('Claude Code')
  await ui.field('Machine').selectOption('box')
  await expect(ui.field('Workspace')).toHaveValue('app')
  await expect(ui.field('Folder')).toBeHidden()
  await ui.fill({ Name: 'ada', 'First task': bash('echo far > out.txt') })
  await ui.field('Trust this folder').check()
  await expect(ui.dialog.getByRole('region', { name: 'Command' })).toContainText(
    box.sandbox.musterHome,
  )
  await shoot(ui, 'new-peer')
  await ui.submit('Start peer')
  await expect(ui.card('box/ada').getByTestId('content')).toHaveText('echo far > out.txt')
  await expect.poll(() => ui.window.paneText('box/ada')).toContain('Do you want to proceed?')

  box.wire.cut()
  await expect(ui.standing('box/ada')).toHaveText('offline')
  await expect(buttonIn(ui.card('box/ada'), 'Allow')).toBeDisabled()
  await enter(ui.window, 'box/ada', 'Do you want to proceed?')
  await ui.page.keyboard.press('Enter')
  await expect(ui.toasts).toContainText('Your keys were dropped, since box is offline.')
  await shoot(ui, 'offline')

  box.wire.restore()
  await expect(ui.standing('box/ada')).toHaveText('needs you')
  expect(await ui.window.paneText('box/ada')).toContain('Do you want to proceed?')
  expect(existsSync(join(app, 'out.txt'))).toBe(false)
  await ui.allow('box/ada')
  await expect.poll(() => existsSync(join(app, 'out.txt'))).toBe(true)
})

test(
  'a pane catches up on what it missed, and its shell and prompt are the host’s',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    await untilEngineAnswers(sandbox)
    const box = await addHost(sandbox, 'box')
    await box.workspace('app')
    const script = 'seq 200; until [ -e go ]; do sleep 0.1; done; echo missed; touch said; exec cat'
    const ada = await started(box.add('ada', 'app', ...program(script)))
    await enter(ui.window, 'box/ada', '200')
    box.wire.cut()
    await expect(ui.standing('box/ada')).toHaveText('offline')
    await ui.page.keyboard.type('dropped')
    await box.sandbox.run('touch', [ada.file('go')])
    await expect.poll(() => existsSync(ada.file('said'))).toBe(true)
    box.wire.restore()
    await expect(ui.standing('box/ada')).toHaveText('running')
    await ui.page.keyboard.type('typed')
    await expect
      .poll(() => ui.window.paneText('box/ada'))
      .toMatch(/\n198\n199\n200\nmissed\ntyped$/)

    await ui.window.press('zoom')
    await ui.zoom.getByRole('tab', { name: 'Shell' }).click()
    const shell = ui.window.terminal('box/ada', 'shell')
    await expect.poll(() => shell.text()).toContain(ada.cwd)
    await ui.page.keyboard.type('echo $HOME > whose\n')
    await expect
      .poll(() => existsSync(ada.file('whose')) && readFileSync(ada.file('whose'), 'utf8'))
      .toBe(`${box.sandbox.home}\n`)

    const prompts = new PromptsPage(ui)
    await prompts.choose('box/ada')
    await prompts.create('notes.md')
    await prompts.append('Kept afar.')
    await prompts.propose()
    await expect(prompts.reached).toHaveText([/box\/ada/])
    await prompts.next('Apply')
    const composed = async () => JSON.stringify(await box.call('prompt.compose', { peer: ada.id }))
    await expect.poll(composed).toContain('Kept afar.')
  },
)

test(
  'when a link goes silent, typed keys are reported dropped, and a conversation catches up',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    await untilEngineAnswers(sandbox)
    const box = await addHost(sandbox, 'box')
    await box.workspace('app')
    const ada = await started(box.add('ada', 'app', '--runtime', 'claude', '--trust'))
    await ada.tell(say('Said before.'))
    await enter(ui.window, 'box/ada', 'Said before.')
    await expect(ui.sidebar).toContainText('box: app')
    box.wire.stall()
    await ui.page.keyboard.type('lost')
    await ui.window.press('zoom')
    await ui.zoom.getByRole('tab', { name: 'Conversation' }).click()
    await box.call('mail.send', { to: ['ada'], body: say('Said meanwhile.') })
    await expect(ui.toasts).toContainText('Your keys were dropped, since box stopped answering.')
    box.wire.restore()
    await expect(ui.zoom).toContainText('Said meanwhile.')
    expect(await ada.screen()).not.toContain('lost')
  },
)
