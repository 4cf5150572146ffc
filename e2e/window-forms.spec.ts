import { IN_LONG_RUN } from './harness/size'
import { callEngine } from './harness/window-peers'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test(
  "the forms set how a peer lives, and the fleet's bounds",
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const [lead, api] = [
      await backstage.add({ name: 'lead', runtime: 'claude', cwd: sandbox.home }),
      await backstage.add({ name: 'api', runtime: 'claude', cwd: sandbox.home }),
    ]
    const unfold = () => ui.dialog.getByRole('button', { name: 'Presence and mail' }).click()

    await test.step('a program is offered only what a program can have', async () => {
      await ui.openNewPeer('Command')
      await ui.fill({ Name: 'watcher', Folder: '~', Program: 'cat' })
      await unfold()
      await expect(ui.dialog.getByRole('radio', { name: 'Ephemeral' })).toBeHidden()
      await expect(ui.field('When it is limited')).toBeHidden()
      await ui.dialog.getByRole('radio', { name: 'Always on' }).click()
      await ui.field('Tell it of new mail').check()
      await ui.fill({ Roles: 'ops, all' })
      await unfold()
      await buttonIn(ui.dialog, 'Start peer').click()
      await expect(ui.field('Roles')).toBeFocused()
      await expect(ui.field('Roles')).toHaveAccessibleDescription('"all" is reserved.')
      await ui.fill({ Roles: 'ops, @qa' })
      await ui.submit('Start peer')
      expect(await backstage.peer('watcher')).toMatchObject({
        presence: 'always-on',
        mailNotice: true,
        roles: ['ops', 'qa'],
      })
    })

    await test.step('an edit sets them for an agent, and the next edit keeps them', async () => {
      await ui.act('lead', 'Edit…')
      await unfold()
      await expect(ui.field('Tell it of new mail')).toBeHidden()
      await ui.dialog.getByRole('radio', { name: 'Ephemeral' }).click()
      await ui.field('When it is limited').selectOption('Fail over to Codex')
      await ui.field('May clear or compact').click()
      const options = ui.dialog.getByRole('listbox').getByRole('option')
      await expect(options).toHaveText(['api'])
      await ui.page.keyboard.press('Escape')
      await expect(options).toBeHidden()
      await ui.field('May clear or compact').click()
      await options.click()
      await ui.submit('Save')

      await ui.act('lead', 'Edit…')
      await expect(ui.dialog).toContainText('ephemeral · controls 1 peer · fails over to Codex')
      await callEngine(sandbox, 'peer.update', { peer: lead.id, changes: { roles: ['meanwhile'] } })
      await ui.fill({ Description: 'Hands out work' })
      await ui.submit('Save')
      expect(await backstage.peer('lead')).toMatchObject({
        description: 'Hands out work',
        presence: 'ephemeral',
        failover: 'codex',
        mayControl: [api.id],
        roles: ['meanwhile'],
      })
    })

    await test.step('good numbers are saved, and a bad one is pointed out', async () => {
      await ui.window.press('settings')
      await ui.dialog.getByRole('radio', { name: 'Fleet' }).click()
      await ui.field('Record terminals for replay').click()
      await ui.fill({
        'Sleep after': '',
        'Start at most': '0',
        'Hold a pair after': '8',
        Tokens: '2.5M',
        'US dollars': '$7.50',
        'Keep for each peer': '50',
        'Keep in all': '2,000',
        'Keep for': '3',
      })
      await buttonIn(ui.dialog, 'Done').click()
      await expect(ui.field('Start at most')).toBeFocused()
      await expect(ui.field('Start at most')).toHaveAccessibleDescription(/from 1 to 100/)
      await ui.page.keyboard.press('Escape')
      await expect(ui.toasts).toContainText('“Start at most” was not changed')
      await expect
        .poll(() => callEngine(sandbox, 'settings.get', {}))
        .toMatchObject({
          sleepAfter: 0,
          maxStarting: 4,
          pingPongLimit: 8,
          budgetTokens: 2_500_000,
          budgetDollars: 7.5,
          record: false,
          recordingPeerMb: 50,
          recordingTotalMb: 2000,
          recordingDays: 3,
        })
    })
  },
)
