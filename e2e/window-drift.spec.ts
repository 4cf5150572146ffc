import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Sandbox } from './harness/sandbox'
import { IN_LONG_RUN } from './harness/size'
import { callEngine, muster, startScript } from './harness/window-peers'
import { hold } from './model'
import { buttonIn } from './pages/fleet-page'
import { expect, test } from './pages/test'
import { put } from './world/repository'

const doctrineOf = (sandbox: Sandbox): string => join(sandbox.home, '.iapeer', 'IAPEER.md')

test(
  'peers on an older prompt are marked, show the diff, and reload',
  IN_LONG_RUN,
  async ({ ui, sandbox, backstage }) => {
    put(doctrineOf(sandbox), 'Work slowly.\n')
    const cwd = sandbox.repo('shop')
    for (const name of ['ada', 'bo', 'cy'])
      await startScript(
        sandbox,
        name,
        `cp "$MUSTER_PROMPT_FILE" ~/${name}.got; echo copied; exec cat`,
        cwd,
      )
    const got = async (name: string): Promise<string> =>
      (await sandbox.run('cat', [`${name}.got`])).stdout
    const mark = (name: string, word = 'older prompt') => buttonIn(ui.window.tile(name), word)
    await expect.poll(() => got('cy')).toContain('Work slowly.')

    await test.step('new peers are no drift, and an edit is', async () => {
      await ui.command('reload all affected')
      await expect(ui.toasts).toContainText('No peer needs a reload.')
      put(doctrineOf(sandbox), 'Work <b>fast</b>.\n')
      await expect(ui.statusBar).toContainText('3 on an older prompt')
      await expect(mark('ada')).toHaveText('older prompt')
    })

    await test.step('the diff follows the file, and Reload reaches one peer', async () => {
      await mark('ada').click()
      await expect(ui.dialog).toContainText(/-Work slowly\..*\+Work <b>fast<\/b>\./)
      put(doctrineOf(sandbox), 'Work well.\n')
      await expect(ui.dialog).toContainText(/-Work slowly\..*\+Work well\./)
      await ui.dialog.getByRole('radio', { name: 'bo' }).click()
      await ui.submit('Reload')
      await expect.poll(() => got('bo')).toBe(await muster(sandbox, 'prompt', 'bo'))
      await expect(mark('bo')).toBeHidden()
      expect(await got('ada')).toContain('Work slowly.')
    })

    await test.step('from the sidebar, all that are affected', async () => {
      await expect(ui.standing('bo')).toHaveText('running')
      const untouched = (await backstage.peer('bo'))?.status
      await buttonIn(ui.row('cy'), 'older prompt').click()
      await ui.submit('Reload all affected (2)')
      for (const name of ['ada', 'cy']) await expect.poll(() => got(name)).toContain('Work well.')
      await expect(ui.statusBar).not.toContainText('older prompt')
      expect((await backstage.peer('bo'))?.status).toEqual(untouched)
    })

    await test.step('in the list, by filter and selection', async () => {
      const ids = (await backstage.peers()).filter(({ name }) => name !== 'bo').map(({ id }) => id)
      for (const id of ids) put(join(sandbox.musterHome, 'prompts', id, 'own.md'), 'Mine.')
      await expect(ui.statusBar).toContainText('2 on an older prompt')
      await ui.window.press('toggleView')
      await expect(buttonIn(ui.list, 'older prompt')).toHaveCount(2)
      await ui.window.press('filter')
      await ui.page.keyboard.type('older')
      await expect.poll(() => ui.namesIn(ui.list)).toEqual(['ada', 'cy'])
      await ui.list.getByLabel('Select all').check()
      await buttonIn(ui.page.getByRole('toolbar', { name: 'Selection' }), 'Reload').click()
      for (const name of ['ada', 'cy']) await expect.poll(() => got(name)).toContain('Mine.')
      await ui.window.press('filter')
      await ui.page.keyboard.press('Escape')
    })

    await test.step('a file with a problem', async () => {
      const bad = join(cwd, '.iapeer', 'notes.md')
      put(bad, Buffer.from('déjà vu', 'latin1'))
      await expect(ui.statusBar).toContainText('3 with a prompt problem')
      await buttonIn(ui.row('bo'), 'prompt problem').click()
      const source = ui.page.getByRole('region', { name: 'Source', exact: true })
      await expect(source.getByRole('alert')).toContainText('notes.md is not UTF-8')
      await expect(ui.page.getByLabel('Prompt of', { exact: true }).locator(':checked')).toHaveText(
        'bo',
      )
      rmSync(bad)
      await expect(ui.statusBar).not.toContainText('prompt problem')
    })

    await test.step('the Prompts view names who is behind', async () => {
      const preview = ui.page.getByRole('region', { name: 'Preview', exact: true })
      put(doctrineOf(sandbox), 'Rest.\n')
      await expect(preview).toContainText('Running on an older prompt: bo.')
      await ui.command('edit the global prompt')
      await expect(preview).toContainText('Running on an older prompt: ada, bo, cy.')
      await buttonIn(preview, 'Show changes').click()
      await ui.submit('Reload all affected (3)')
      await expect.poll(() => got('cy')).toContain('Rest.')
      await expect(preview).not.toContainText('older prompt')
    })
  },
)

test('a program that is given no prompt has none, and is not marked when that changes', async ({
  ui,
  sandbox,
}) => {
  await startScript(sandbox, 'reader', 'exec cat')
  await ui.openNewPeer('Command')
  await ui.fill({
    Name: 'server',
    Folder: sandbox.repo('shop'),
    Program: 'echo "prompt: [$MUSTER_PROMPT_FILE]"; exec cat',
  })
  const given = ui.dialog.getByLabel('Give it the composed prompt')
  await given.uncheck()
  await ui.dialog.getByRole('radio', { name: 'Claude Code' }).check()
  await expect(ui.field('Composed prompt')).toHaveValue('append')
  await ui.dialog.getByRole('radio', { name: 'Command' }).check()
  await given.uncheck()
  await ui.submit('Start peer')
  await expect.poll(() => muster(sandbox, 'screen', 'server')).toContain('prompt: []')

  put(doctrineOf(sandbox), 'Rest.\n')
  await expect(buttonIn(ui.row('reader'), 'older prompt')).toBeVisible()
  expect(await sandbox.json(['reload', '--all'])).toEqual({ names: ['reader'] })

  await ui.row('server').click()
  await ui.command('prompt of the current peer')
  await expect(ui.page.getByText('server is given no composed prompt')).toBeVisible()
  await ui.page.getByLabel('Give it the composed prompt').click()
  await expect(ui.page.getByLabel('Give it the composed prompt')).toBeChecked()
  await muster(sandbox, 'restart', 'server')
  await expect.poll(() => muster(sandbox, 'screen', 'server')).toContain('prompt: [/')
})

test('a reload says that it waits for the turn, and can be called off', async ({
  ui,
  sandbox,
  backstage,
}) => {
  const ada = await backstage.claude('ada', hold('the first reply'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  put(doctrineOf(sandbox), 'Answer in verse.\n')
  await callEngine(sandbox, 'peer.update', { peer: ada.id, changes: { model: 'opus' } })
  const tile = ui.window.tile('ada')
  await expect(buttonIn(tile, 'older prompt')).toBeVisible()
  await expect(buttonIn(tile, 'Restart to apply')).toBeVisible()

  await ui.act('ada', 'Reload')
  await expect(buttonIn(tile, 'Restart to apply')).toBeHidden()
  await buttonIn(tile, 'reload waits').click()
  await expect(ui.dialog).toContainText('The reload waits for its turn to end.')
  await ui.submit('Cancel reload')
  await expect(buttonIn(tile, 'older prompt')).toBeVisible()
  expect(await backstage.peer('ada')).toMatchObject({ reloadWaitsFor: null })

  await ui.command('reload ada')
  await expect(ui.statusBar).toContainText('1 waiting to reload')
  sandbox.model.release()
  await expect(ui.statusBar).not.toContainText(/reload|older/)
  await backstage.send(ada, 'Go on.')
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain('Go on.')
  const request = sandbox.model.turns.at(-1)
  expect(request?.system).toContain('Answer in verse.')
  expect(JSON.stringify(request?.history)).toContain('the first reply')
})
