import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator } from '@playwright/test'
import type { Peer } from '#shared/peer'
import { IN_LONG_RUN } from './harness/size'
import { keysOf } from './harness/window'
import { bash, callTool } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test(
  'cards are walked, selected and decided from the keyboard',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const { keyboard } = ui.page
    const [allowKey, denyKey] = [keysOf('allow'), keysOf('deny')]
    const peers = new Map<string, Peer>()
    const arrives = async (name: string, task: string): Promise<void> => {
      const known = peers.get(name)
      if (known) await backstage.send(known, task)
      else peers.set(name, await backstage.claude(name, task))
      await expect(ui.card(name)).toBeVisible()
    }
    const having = (file: string): string[] =>
      [...peers.values()].filter(({ cwd }) => existsSync(join(cwd, file))).map(({ name }) => name)
    const settles = (scope: Locator, name: string): Promise<void> =>
      expect(buttonIn(scope, name)).toBeEnabled()
    for (const name of ['one', 'two', 'six']) await arrives(name, bash('touch made'))

    await test.step('typing on a card decides nothing', async () => {
      await settles(ui.card('one'), 'Allow')
      await ui.window.press('focusApprovals')
      await keyboard.type('yYad\n1\n')
      for (const key of ['ArrowDown', 'ArrowDown', 'ArrowUp']) await keyboard.press(key)
      await expect(ui.card('two')).toBeFocused()
      expect(await backstage.waiting()).toEqual(['one', 'two', 'six'])
    })

    await test.step('a held key allows one card, and not the next', async () => {
      const chord = allowKey.split('+')
      for (const key of chord) await keyboard.down(key)
      await expect(ui.card('two')).toBeHidden()
      await settles(ui.card('six'), 'Allow')
      await ui.card('six').focus()
      await keyboard.down('Y')
      for (const key of chord) await keyboard.up(key)
      await expect.poll(() => having('made')).toEqual(['two'])
      expect(await backstage.waiting()).toEqual(['one', 'six'])
    })

    await test.step('nor does the key allow a card that has just moved', async () => {
      await ui.card('six').evaluate((card: HTMLElement) => {
        card.addEventListener('keydown', ({ key }) => {
          if (key === 'Y') card.style.marginTop = '3px'
        })
      })
      await keyboard.press(allowKey)
      await settles(ui.card('six'), 'Allow')
      expect(await backstage.waiting()).toEqual(['one', 'six'])
    })

    await test.step('a selection leaves out a card that arrives later', async () => {
      await keyboard.press('ControlOrMeta+a')
      await arrives('two', bash('touch late'))
      await settles(ui.selectedCards, 'Allow 2')
      await keyboard.press(allowKey)
      await expect.poll(() => having('made')).toEqual(['one', 'two', 'six'])
      expect(await backstage.waiting()).toEqual(['two'])
    })

    await test.step('several are denied for one reason, and a question is not among them', async () => {
      const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
      const question = { question: 'Which?', header: 'Look', multiSelect: false, options }
      await arrives('one', bash('touch late'))
      await arrives('six', callTool('AskUserQuestion', { questions: [question] }))
      for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown', 'ArrowUp', denyKey])
        await keyboard.press(key)
      await expect(ui.selectedCards).toContainText('2 selected two, one')
      await keyboard.type('Not today\n')
      const told = (): unknown[] =>
        sandbox.model.toolResults.filter(({ text }) => text.includes('Not today'))
      await expect.poll(told).toHaveLength(2)
      expect(having('late')).toEqual([])
      expect(await backstage.waiting()).toEqual(['six'])
    })

    await test.step('the pointer selects too, and a failure names its card', async () => {
      for (const name of ['one', 'two']) {
        await arrives(name, bash('touch last'))
        await ui.card(name).getByRole('checkbox', { name: 'Select' }).check()
      }
      await settles(ui.card('one'), 'Allow')
      await settles(ui.selectedCards, 'Allow 2')
      // Both in one task, so that the second answer to `one` leaves before the first is heard of.
      await buttonIn(ui.card('one'), 'Allow')
        .or(buttonIn(ui.selectedCards, 'Allow 2'))
        .evaluateAll((buttons: HTMLElement[]) => buttons.map((button) => button.click()))
      await expect(ui.toasts).toContainText('Allowed 1 of 2. one: Too late')
      await expect.poll(() => having('last')).toEqual(['one', 'two'])
    })

    await keyboard.press('ArrowDown')
    await keyboard.press(keysOf('goToPane'))
    await expect(ui.window.terminal('six').element.locator('textarea')).toBeFocused()
    await ui.command('keyboard shortcuts')
    await expect(ui.dialog).toContainText('Next, previous card')
  },
)
