import { addAgent } from './conformance/runtimes'
import { IN_LONG_RUN } from './harness/size'
import { callEngine, untilEngineAnswers } from './harness/window-peers'
import { mailTool, say } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

/** What the scripted model says of every request. */
const TOKENS = 1240

test(
  'tokens show on tiles and in the chart, and a spent budget holds mail between peers',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    await untilEngineAnswers(sandbox)
    await ui.command('Usage and budget')
    await expect(ui.dialog).toContainText('No agent has used a token')
    await ui.page.keyboard.press('Escape')
    await callEngine(sandbox, 'settings.update', { budgetTokens: 2.4 * TOKENS })

    const ada = await addAgent(sandbox, 'claude', 'ada')
    const bob = await addAgent(sandbox, 'codex', 'bob')
    await Promise.all([ada.tell(say('one')), bob.tell(say('one'))])
    const figures = (name) => ui.window.tile(name).getByTestId('usage')
    await expect(figures('ada')).toHaveText(/^1.24K · (<?\$0.0\d)1%$/)
    await expect(figures('bob')).toHaveText('1.24K1%')
    await expect(ui.toasts).toContainText('nearly spent: 2.48K of 2.98K tokens')

    await ada.tell(say('two'))
    await expect(ui.statusBar).toContainText('Budget spent: 3.72K of 2.98K tokens')
    await ada.tell(mailTool('send_to_peer', { personality: 'bob', message: 'over budget' }))
    await expect(ui.window.tile('bob')).toContainText("1 message waiting: today's budget is spent")
    await bob.tell(say('yours still go'))
    await bob.shows('yours still go')
    expect(sandbox.model.userTexts.join()).not.toContain('<msg>over budget')

    await ui.statusBar.getByRole('button', { name: /Budget spent/ }).click()
    const row = (name) => ui.dialog.getByRole('row', { name })
    await expect(row('ada').getByRole('cell')).toHaveText(['4.8K', '160', '0', '0', '4.96K', /\$/])
    await expect(row('bob').getByRole('cell')).toHaveText(['2.4K', '80', '0', '0', '2.48K', '–'])
    const today = ui.dialog.getByRole('radio', { name: /tokens$/ }).last()
    await expect(today).toHaveAccessibleName(/7.44K tokens/)
    await buttonIn(ui.dialog, 'bob').click()
    await expect(today).toHaveAccessibleName(/2.48K tokens/)
    const days = await sandbox.json(['usage'])
    expect(days.sort((a, b) => b.tokens - a.tokens)).toMatchObject([
      { peer: 'ada', tokens: 4 * TOKENS, cost: expect.any(Number) },
      { peer: 'bob', tokens: 2 * TOKENS, cost: null },
    ])

    await callEngine(sandbox, 'settings.update', { budgetTokens: 0 })
    await expect.poll(() => sandbox.model.userTexts.join()).toContain('<msg>over budget')
    await expect(ui.dialog).toContainText('No daily budget is set')
    await buttonIn(ui.dialog, 'Set a budget…').click()
    const budget = ui.dialog.getByRole('region', { name: 'Daily budget' })
    await expect(budget.getByRole('textbox').first()).toBeFocused()
  },
)
