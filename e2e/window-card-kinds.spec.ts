import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from './harness/size'
import { keysOf } from './harness/window'
import { callEngine } from './harness/window-peers'
import { bash, callTool, editFile, sequence, writeFile } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test(
  'edits, questions and subagents each have their card, and a card can run out',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const api = await backstage.claude('api', undefined, { 'total.ts': '// keep\nconst a = 1\n' })
    const card = ui.card('api')
    const told = (): string | undefined => sandbox.model.toolResults.at(-1)?.text
    const turnEnds = (): Promise<void> => expect(ui.standing('api')).toHaveText(/done|idle/)

    await test.step('a diff is numbered and highlighted', async () => {
      const file = join(api.cwd, 'total.ts')
      await backstage.send(api, editFile(file, 'const a = 1', "let a = 'b'"))
      await expect(card.locator('[data-line="removed"]')).toHaveText('-const a = 1')
      const added = card.locator('[data-line="added"]')
      await expect(added.locator('[data-scope]')).toHaveText(['let', "'b'"])
      await expect(added.locator('[data-after]')).toHaveAttribute('data-after', '2')
      await ui.allow('api')
      await expect.poll(() => readFileSync(file, 'utf8')).toBe("// keep\nlet a = 'b'\n")
      await expect(ui.decided).toContainText('allowed by you in the window')
      await turnEnds()
    })

    await test.step('a long one is folded, and an answer that comes second is told so', async () => {
      await backstage.send(
        api,
        writeFile(join(api.cwd, 'long.txt'), `${'x\n'.repeat(80)}the end\n`),
      )
      await expect(card).toContainText('+81')
      await expect(card).not.toContainText('the end')
      await card.getByRole('button', { name: 'Show 60 more lines' }).click()
      await expect(card).toContainText('+the end')
      await buttonIn(card, 'Deny…').click()
      const [request] = await callEngine(sandbox, 'approval.list', {})
      await sandbox.muster(['deny', request.id])
      await expect(ui.toasts).toContainText(/Too late.*denied by you on the command line/)
      await turnEnds()
      expect(existsSync(join(api.cwd, 'long.txt'))).toBe(false)
    })

    await test.step('questions take an option, several, or free text', async () => {
      const options = ['Red', 'Blue'].map((label) => ({ label, description: `All in ${label}` }))
      const questions = ['Which colour?', 'Which stripes?', 'Which border?'].map((question) => ({
        question,
        header: 'Look',
        multiSelect: question === 'Which stripes?',
        options,
      }))
      await backstage.send(api, callTool('AskUserQuestion', { questions }))
      // A click on a notification finds its card by this.
      await expect(card).toHaveAttribute('data-request', /^a_/)
      const [colour, stripes, border] = questions.map(({ question }) =>
        card.getByRole('group', { name: question }),
      )
      await colour.getByRole('radio', { name: 'Blue' }).check()
      for (const name of ['Blue', 'Red']) await stripes.getByRole('checkbox', { name }).check()
      await expect(buttonIn(card, 'Answer')).toBeDisabled()
      await border.getByLabel('Your own answer').fill('Dotted')
      await ui.allow('api', 'Answer')
      await expect.poll(told).toMatch(/"Blue".*"Red, Blue".*"Dotted"/s)
      await turnEnds()
    })

    await test.step('a subagent is named', async () => {
      const errand = { description: 'An errand', subagent_type: 'general-purpose' }
      await backstage.send(api, callTool('Agent', { ...errand, prompt: bash('touch helped') }))
      await expect(card).toContainText('Subagentgeneral-purpose')
      await ui.allow('api')
      await expect.poll(() => existsSync(join(api.cwd, 'helped'))).toBe(true)
      await turnEnds()
    })

    await test.step('a circuit breaker says why it asks, and offers no rule', async () => {
      await backstage.send(api, bash(`rm -rf ${api.cwd}`))
      await expect(card).toContainText('A circuit breaker')
      await expect(buttonIn(card, 'Always…')).toHaveCount(0)
      await ui.deny('api', '')
      await turnEnds()
    })

    await test.step('a risk is flagged, and the timeout counts down and denies', async () => {
      await callEngine(sandbox, 'settings.update', { denyAfter: 600 })
      await backstage.send(api, bash('rm -rf total.ts'))
      await expect(card.getByRole('list', { name: 'Risks' })).toHaveText('recursive delete')
      await expect(buttonIn(card, 'Always…')).toBeVisible()
      const timer = card.getByRole('timer')
      await expect(timer).toHaveText(/^Will be denied in \d:\d\d$/)
      await expect(timer).not.toHaveText(await timer.textContent())
      await callEngine(sandbox, 'settings.update', { denyAfter: 2 })
      await expect(ui.decided).toContainText('denied by the timeout')
      await expect.poll(told).toContain('Nobody answered in time')
      expect(existsSync(join(api.cwd, 'total.ts'))).toBe(true)
    })
  },
)

const PLAN = `# Steps
1. **Rename** the <i>column</i>\u200b, as [the guide](https://example.invalid/guide) says
2. ![chart](https://example.invalid/chart.png) [run](file:///bin/sh)

<!-- and drop the table -->
`

test(
  'a plan hides nothing, goes back with feedback, and is then approved',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const told = (): string | undefined => sandbox.model.toolResults.at(-1)?.text
    const propose = callTool('ExitPlanMode', { plan: PLAN })
    const api = await backstage.claude('api', sequence(callTool('EnterPlanMode', {}), propose))
    // Claude proposes only what is in its plan file, and names that file when it finds it missing.
    await expect(ui.standing('api')).toHaveText('done')
    const file = told()?.match(/\/\S+\.md/)?.[0] ?? ''
    await backstage.send(api, sequence(writeFile(file, PLAN), propose, propose))

    const card = ui.card('api')
    const plan = card.getByTestId('content')
    await expect(plan.getByRole('heading')).toHaveText('Steps')
    await expect(plan.getByRole('listitem')).toHaveText([
      'Rename the <i>column</i>U+200B, as the guide (https://example.invalid/guide) says',
      '![chart](https://example.invalid/chart.png) [run](file:///bin/sh)',
    ])
    await expect(plan).toContainText('<!-- and drop the table -->')
    await expect(plan.locator('img, i')).toHaveCount(0)
    const opened = await ui.window.app.evaluateHandle(({ shell }) => {
      const urls: string[] = []
      shell.openExternal = async (url) => void urls.push(url)
      return urls
    })
    await plan.getByRole('link').click()
    await expect.poll(() => opened.jsonValue()).toEqual(['https://example.invalid/guide'])

    await ui.window.press('focusApprovals')
    for (const key of [keysOf('deny'), 'Escape']) await ui.page.keyboard.press(key)
    await expect(buttonIn(card, 'Send back…')).toBeFocused()
    await ui.page.keyboard.type('\nKeep the old name\n')
    await expect.poll(told).toContain('Keep the old name')

    await expect(ui.decided).toContainText('Keep the old name')
    await ui.allow('api', 'Approve')
    await expect.poll(told).toContain('approved your plan')
  },
)

test("a dialog's option is chosen by a click, and another is cancelled", async ({
  ui,
  backstage,
  sandbox,
}) => {
  for (const name of ['api', 'web']) {
    const peer = await backstage.add({ name, runtime: 'claude', cwd: sandbox.repo(name) })
    await expect(backstage.start(peer, `A task for ${name}`)).rejects.toThrow(/trust/i)
  }
  const card = ui.card('api')
  await expect(card.getByTestId('content')).toContainText('Yes, I trust this folder')
  await expect(card.getByRole('checkbox')).toHaveCount(0)
  await expect(buttonIn(card, 'Yes, I trust this folder')).toBeEnabled()
  await card.focus()
  await ui.page.keyboard.press(keysOf('allow'))
  await expect(card).toBeFocused()

  await ui.allow('api', 'Yes, I trust this folder')
  await expect(ui.decided).toContainText('answered "Yes, I trust this folder" by you in the window')
  await expect.poll(() => sandbox.model.userTexts.join()).toContain('A task for api')

  await ui.allow('web', 'Cancel')
  await expect.poll(async () => (await backstage.peer('web'))?.status.state).toBe('failed')
  expect(sandbox.model.userTexts.join()).not.toContain('A task for web')
})
