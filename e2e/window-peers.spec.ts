import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from './harness/size'
import { hold, say } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'

test('a program is added with a picked folder and variables, edited, and restarted', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const folder = sandbox.repo('shop')
  writeFileSync(join(sandbox.home, 'vars'), 'GREETING=hello\n')
  await ui.page
    .getByRole('region', { name: 'Welcome' })
    .getByRole('button', { name: 'New peer' })
    .click()
  await expect(ui.dialog).toContainText(/Version \d/)
  await ui.dialog.getByRole('radio', { name: 'Command' }).check()
  await expect(ui.field('First task')).toBeHidden()
  await expect(ui.field('Trust this folder')).toBeHidden()

  await ui.fill({ Name: 'Not Valid' })
  await buttonIn(ui.dialog, 'Start peer').click()
  for (const label of ['Name', 'Folder', 'Program']) {
    await expect(ui.field(label)).toHaveAttribute('aria-invalid', 'true')
  }
  await ui.willPick(folder)
  await buttonIn(ui.dialog, 'Choose a folder').click()
  await expect(ui.field('Folder')).toHaveValue(folder)
  await buttonIn(ui.dialog, 'More options').click()
  await ui.fill({
    Name: '',
    Program: 'echo $GREETING | tee out; cat',
    'Environment file': '~/vars',
  })
  await ui.submit('Start peer')
  await expect.poll(() => ui.window.paneText('shop')).toContain('hello')
  expect(readFileSync(join(folder, 'out'), 'utf8')).toBe('hello\n')

  await ui.act('shop', 'Edit…')
  await expect(ui.field('Program')).toHaveValue('echo $GREETING | tee out; cat')
  await ui.fill({ Program: `sh -c 'echo second; cat'` })
  await ui.field('Forget its variables').check()
  await ui.submit('Save')
  await buttonIn(ui.window.tile('shop'), 'Restart to apply').click()
  await expect.poll(() => ui.window.paneText('shop')).toContain('second')
  expect(await backstage.peer('shop')).toMatchObject({
    args: ['sh', '-c', 'echo second; cat'],
    envNames: [],
    restartNeeded: false,
  })
})

test(
  'a failed start keeps what was typed, and a second try adds no second peer',
  IN_LONG_RUN,
  async ({ ui, backstage }) => {
    await ui.openNewPeer('Command')
    await ui.fill({ Name: 'build', Folder: '~', Program: 'no-such-program --watch' })
    await buttonIn(ui.dialog, 'Start peer').click()
    await expect(ui.dialog.getByRole('alert')).toContainText('no-such-program')
    await expect(ui.field('Program')).toHaveValue('no-such-program --watch')

    await ui.fill({ Program: 'echo compiling; read line; exit 3' })
    await ui.submit('Start peer')
    expect((await backstage.peers()).map(({ name }) => name)).toEqual(['build'])
    await expect.poll(() => ui.window.paneText('build')).toContain('compiling')
    await ui.page.keyboard.press('Enter')
    await expect(ui.standing('build')).toHaveText('failed')
    await expect(ui.window.tile('build')).toContainText('status 3')
    await expect.poll(() => ui.window.paneText('build')).toContain('compiling')
    await buttonIn(ui.window.tile('build'), 'Try again').click()
    await expect(ui.standing('build')).toHaveText('running')
  },
)

test(
  'a trust dialog is answered on its card, and the first task waits for it',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    await ui.openNewPeer('Claude Code')
    await buttonIn(ui.dialog, 'More options').click()
    await ui.fill({
      Folder: sandbox.repo('shop'),
      'First task': say('Task taken'),
      'Disallowed tools': 'WebFetch',
    })
    await ui.submit('Start peer')

    const card = ui.card('shop')
    await expect(card).toContainText('Trust this folder?')
    await expect(ui.window.tile('shop')).toContainText('1 message waiting: ')
    await expect(ui.toasts).toBeEmpty()
    await ui.allow('shop', 'Yes, I trust this folder')
    await expect(card).toBeHidden()
    await expect.poll(() => ui.window.paneText('shop')).toContain('Task taken')
    expect(sandbox.model.turns.at(-1)?.tools).not.toContain('WebFetch')

    // A menu that the owner opens is answered in the pane alone.
    await expect(ui.standing('shop')).toHaveText(/idle|done/)
    await ui.window.terminal('shop').element.click()
    await ui.page.keyboard.type('/model')
    await expect.poll(() => ui.window.paneText('shop')).toMatch(/❯.\/model/)
    await ui.page.keyboard.press('Enter')
    await buttonIn(ui.page.getByTestId('pane-card'), 'Go to pane').click()
    await expect.poll(() => ui.window.terminal('shop', 'full').text()).toContain('Select model')
  },
)

test(
  'an agent is messaged, read, interrupted, compacted, cleared and started fresh',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const api = await backstage.claude('api')
    const session = async (): Promise<unknown> => (await backstage.peer('api'))?.sessionId
    const message = async (text: string): Promise<void> => {
      await ui.act('api', 'Send a message…')
      await ui.fill({ Message: text })
      await ui.submit('Send')
    }

    await ui.window.press('toggleView')
    await message(say('All green'))
    await expect(ui.list).toContainText('All green')
    await expect(ui.list.getByRole('img', { name: '1 unread' })).toBeVisible()
    await ui.list.getByText('All green').click()
    await expect.poll(async () => (await backstage.peer('api'))?.unread).toBe(0)

    await message(hold('Thinking'))
    await expect.poll(() => sandbox.model.held).toBe(1)
    await ui.act('api', 'Stop')
    await expect(ui.dialog).toContainText('cut short')
    await ui.submit('Cancel')
    await ui.act('api', 'Interrupt')
    await expect(ui.row('api')).toContainText('idle')

    await ui.act('api', 'Compact')
    await expect
      .poll(() => sandbox.model.requests.map(({ purpose }) => purpose))
      .toContain('summary')
    await expect(ui.row('api')).toContainText('idle')

    await ui.act('api', 'Clear…')
    await ui.submit('Clear')
    await expect.poll(session).not.toBe(api.sessionId)

    const cleared = await session()
    await ui.act('api', 'Start fresh…')
    await ui.submit('Start fresh')
    await expect.poll(session).not.toBe(cleared)
    await expect(ui.row('api')).toContainText('idle')
  },
)

test('a peer sleeps with its last screen, and is renamed, duplicated and removed', async ({
  ui,
  backstage,
  sandbox,
}) => {
  const folder = sandbox.repo('shop')
  await backstage.program('api', folder)
  await buttonIn(ui.window.tile('api'), 'Start').click()
  await expect.poll(() => ui.window.paneText('api')).toContain('this is api')

  await buttonIn(ui.window.tile('api'), 'Actions for api').click()
  await expect(ui.page.getByRole('menuitem', { name: /Compact|message/ })).toHaveCount(0)
  await ui.page.getByRole('menuitem', { name: 'Sleep' }).click()
  await expect(ui.standing('api')).toHaveText('asleep')
  await expect.poll(() => ui.window.paneText('api')).toContain('this is api')

  await ui.command('duplicate api')
  await expect(ui.row('api-2')).toBeVisible()
  await ui.act('api-2', 'Rename…')
  await ui.fill({ Name: 'api' })
  await buttonIn(ui.dialog, 'Rename').click()
  await expect(ui.dialog.getByRole('alert')).toContainText('api')
  await ui.fill({ Name: 'web' })
  await ui.submit('Rename')

  await ui.command('remove api')
  await expect(buttonIn(ui.dialog, 'Cancel')).toBeFocused()
  await ui.submit('Remove')
  await expect.poll(async () => (await backstage.peers()).map(({ name }) => name)).toEqual(['web'])
  expect(existsSync(join(folder, 'README.md'))).toBe(true)
})

test(
  'a new peer adopts a session, with its own model and effort',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    const { cwd, sessionId } = await backstage.claude('old', say('Remember the lighthouse'))
    await expect(ui.standing('old')).toHaveText('done')
    await ui.act('old', 'Remove…')
    await ui.submit('Remove')
    await expect(ui.statusBar).toContainText('No peers')

    await ui.openNewPeer('Claude Code')
    await expect(ui.field('Never ask (yolo)')).toBeEnabled({ enabled: process.getuid?.() !== 0 })
    await buttonIn(ui.dialog, 'More options').click()
    await ui.field('Trust this folder').check()
    await ui.field('Effort').selectOption('low')
    await ui.fill({
      Name: 'heir',
      Folder: cwd,
      Model: 'sonnet',
      'Session to adopt': sessionId ?? '',
      'First task': say('Carrying on'),
    })
    await ui.submit('Start peer')
    await expect.poll(() => ui.window.paneText('heir')).toContain('Carrying on')
    const turn = sandbox.model.turns.at(-1)
    expect(turn).toMatchObject({
      sessionId,
      effort: 'low',
      model: expect.stringContaining('sonnet'),
    })
    expect(JSON.stringify(turn?.history)).toContain('Remember the lighthouse')
  },
)

test(
  'a sandboxed runtime says what gated means, and takes writable folders',
  IN_LONG_RUN,
  async ({ ui, backstage, sandbox }) => {
    await ui.openNewPeer('Codex')
    await expect(ui.dialog).toContainText('in its folder without asking')
    await buttonIn(ui.dialog, 'More options').click()
    await ui.field('Trust this folder').check()
    await ui.fill({ Folder: sandbox.repo('shop'), 'Writable folders': '~/cache' })
    await ui.submit('Start peer')
    await expect(ui.standing('shop')).toHaveText('idle')
    expect(await backstage.peer('shop')).toMatchObject({
      writableRoots: [join(sandbox.home, 'cache')],
      restartNeeded: false,
    })
  },
)
