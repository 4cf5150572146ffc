import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { addPeer } from './cli/fleet'
import { RUNTIMES } from './conformance/runtimes'
import { IN_LONG_RUN } from './harness/size'
import { callEngine, muster, untilEngineAnswers } from './harness/window-peers'
import { buttonIn, FleetPage } from './pages/fleet-page'
import { PromptsPage } from './pages/prompts-page'
import { expect, test } from './pages/test'
import { put } from './world/repository'

const read = (path) => readFileSync(path, 'utf8')
const globalFile = (sandbox, name) => join(sandbox.home, '.iapeer', name)

test(
  'a global edit reaches the model of every runtime, in the same conversation',
  IN_LONG_RUN,
  async ({ ui, sandbox }) => {
    test.slow()
    put(globalFile(sandbox, 'IAPEER.md'), '# Team rules\n')
    put(globalFile(sandbox, 'fragments/memory.md'), 'Orders live in Postgres.\n')
    await untilEngineAnswers(sandbox)
    const requestWith = async (text) => {
      const find = () => sandbox.model.turns.find((turn) => turn.userTexts.join().includes(text))
      await expect.poll(find).toBeDefined()
      return find()
    }
    const peers = []
    for (const runtime of Object.keys(RUNTIMES)) {
      const cwd = sandbox.repo(runtime, { files: { 'CLAUDE.md': 'Hello.', 'AGENTS.md': 'Hello.' } })
      peers.push(await addPeer(sandbox, runtime, cwd, ['--runtime', runtime, '--trust']))
    }
    for (const peer of peers) {
      await peer.do('start')
      await peer.tell(`Earlier words for ${peer.name}`)
      await requestWith(`Earlier words for ${peer.name}`)
    }

    const view = new PromptsPage(ui)
    await view.choose(null)
    await view.open('global/IAPEER.md')
    const rule = '- Say "café" & <never> guess $HOME or `pwd` \\n.'
    await view.append(`\n${rule}\n`)
    const previewed = new Map()
    for (const { name } of peers) {
      await view.choose(name)
      await expect(
        view.outline.getByRole('region', { name: 'Loaded by the runtime' }),
      ).toContainText(/(CLAUDE|AGENTS)\.md/)
      await expect(view.preview.getByRole('radio', { name: 'Adds to' })).toBeChecked()
      previewed.set(name, await view.previewedText())
      expect(previewed.get(name)).toContain(`# Team rules\n\n${rule}\n`)
    }
    await view.propose()
    await expect(ui.dialog).toContainText('3 peers; 3 are running on the old one')
    await view.next('Apply')
    await ui.submit('Reload 3 peers')

    for (const peer of peers) {
      await peer.becomes({ state: 'live', prompt: { drifted: false } })
      await peer.tell(`Later words for ${peer.name}`)
      const { system, history } = await requestWith(`Later words for ${peer.name}`)
      expect(system).toContain(previewed.get(peer.name))
      const prompts = history.filter(({ kind }) => kind === 'prompt').map(({ text }) => text)
      expect(prompts.join()).toContain(`Earlier words for ${peer.name}`)
    }

    const [first] = peers
    await view.choose(first.name)
    await view.preview.getByRole('radio', { name: 'Replaces' }).click()
    await expect
      .poll(async () => (await callEngine(sandbox, 'peer.list', {}))[0].promptMode)
      .toBe('replace')
    await expect(view.preview).toContainText(`${first.name} runs on its earlier settings.`)
    await buttonIn(view.preview, 'Reload').click()
    await expect
      .poll(async () => (await callEngine(sandbox, 'peer.list', {}))[0].restartNeeded)
      .toBe(false)
  },
)

test('an outside edit between Preview and Apply loses neither version', async ({
  ui,
  sandbox,
  backstage,
}) => {
  const path = put(globalFile(sandbox, 'IAPEER.md'), 'First.\n')
  await backstage.start(await backstage.program('ada', sandbox.repo('shop')))
  await backstage.program('bo', sandbox.repo('docs'))
  const view = new PromptsPage(ui)
  await view.choose(null)
  await expect(view.editor).toHaveText('First.')
  put(path, 'Second.\r\n')
  await expect(view.editor).toHaveText('Second.')
  await expect(view.composed).toContainText('Second.')

  await view.append('Mine.\n')
  await view.propose()
  await expect(ui.dialog).toContainText('+Mine.')
  await expect(view.reached).toHaveText(['ada running', 'bo'])
  put(path, 'Theirs.\r\n')
  await view.next('Apply')
  await expect(view.side('On disk now')).toHaveText('Theirs.')
  await expect(view.side('Yours')).toHaveText('Second.Mine.')
  expect(read(path)).toBe('Theirs.\r\n')
  await view.next('Continue with mine…')
  await expect(ui.dialog).toContainText('-Theirs.')
  await view.next('Apply')
  await ui.submit('Later')
  expect(read(path)).toBe('Second.\r\nMine.\r\n')

  await view.append('Abandoned.')
  put(path, 'Theirs again.\n')
  await expect(view.source.getByRole('alert')).toContainText('changed on disk')
  await expect(view.editor).toContainText('Abandoned.')
  await buttonIn(view.source, 'Show both').click()
  await ui.submit('Take the disk’s')
  await expect(view.editor).toHaveText('Theirs again.')

  await buttonIn(view.source, 'History').click()
  await expect(view.side('Text of the version')).toHaveText('Second.Mine.Abandoned.')
  await ui.dialog.getByRole('radio', { name: 'Written outside Muster' }).check()
  await expect(view.side('Text of the version')).toHaveText('Theirs.')
  await view.next('Restore…')
  await expect(ui.dialog).toContainText('-Theirs again.')
  await view.next('Apply')
  await ui.submit('Reload 1 peer')
  expect(read(path)).toBe('Theirs.\n')
  // In the middle of the reload it is not running, and the command is refused.
  await expect
    .poll(async () => (await sandbox.muster(['prompt', 'ada', '--launched'])).stdout)
    .toContain('Theirs.\n')
})

test(
  'files are made, moved, renamed, switched off, deleted and restored',
  IN_LONG_RUN,
  async ({ ui, sandbox, backstage }) => {
    const cwd = sandbox.repo('shop')
    const ada = await backstage.program('ada', cwd)
    await backstage.program('bo', sandbox.repo('docs'))
    const view = new PromptsPage(ui)
    await ui.act('ada', 'Edit prompt')
    await expect(view.preview).toContainText('Exactly what ada gets')

    await ui.command('new prompt file')
    await ui.field('Name').fill('../up')
    await view.next('Create')
    await expect(ui.dialog).toContainText('a name holds no slash')
    await ui.submit('Cancel')
    await view.create('STYLE')
    await ui.page.keyboard.type('Short names.')
    await expect(view.row('peer/STYLE.md')).toHaveText('STYLE.mdnewown3')
    await ui.page.keyboard.press('ControlOrMeta+s')
    await expect(view.reached).toHaveText(['ada'])
    await ui.submit('Apply')
    const own = join(sandbox.musterHome, 'prompts', ada.id, 'STYLE.md')
    expect(read(own)).toBe('Short names.')
    await expect(view.editor).toBeFocused()

    await view.row('peer/STYLE.md').getByRole('button').press('Alt+ArrowUp')
    await ui.submit('Move')
    expect([existsSync(own), read(join(cwd, '.iapeer', 'STYLE.md'))]).toEqual([
      false,
      'Short names.',
    ])
    await expect(view.row('folder/STYLE.md').getByRole('button')).toBeFocused()
    await view
      .row('folder/STYLE.md')
      .getByRole('button')
      .dragTo(view.outline.locator('[data-prompt-scope="global"]'))
    await expect(view.reached).toHaveText(['ada', 'bo'])
    await ui.submit('Move')

    await view.row('global/STYLE.md').getByRole('button').press('F2')
    await ui.field('Name').fill('fragments/names.md')
    await view.next('Rename')
    await ui.submit('Move')
    const path = globalFile(sandbox, 'fragments/names.md')
    expect(read(path)).toBe('Short names.')
    await expect(view.source).toContainText('A program may rewrite this fragment')

    const row = view.row('global/fragments/names.md')
    await row.getByRole('button').press('Space')
    await expect(view.composed).not.toContainText('Short names.')
    expect(await muster(sandbox, 'prompt', 'ada')).not.toContain('Short names.')
    expect(await muster(sandbox, 'prompt', 'bo')).toContain('Short names.')
    await row.getByRole('checkbox').click()
    await expect(view.composed).toContainText('Short names.')

    await row.getByRole('button').press('Delete')
    await expect(ui.dialog).toContainText('-Short names.')
    put(path, 'Short names.\n')
    await view.next('Delete')
    await expect(ui.dialog).toContainText('Nothing was deleted.')
    await view.next('Preview again…')
    await ui.submit('Delete')
    expect(existsSync(path)).toBe(false)
    await view.outline.getByText('Deleted files (1)').click()
    await view.outline.getByRole('button', { name: 'fragments/names.md' }).click()
    await view.next('Restore…')
    await ui.submit('Apply')
    expect(read(path)).toBe('Short names.\n')
  },
)

test(
  'the preview is exact, leads to its sources, and names bad files',
  IN_LONG_RUN,
  async ({ ui, sandbox, backstage }) => {
    const cwd = sandbox.repo('shop')
    const rules = put(
      globalFile(sandbox, 'IAPEER.md'),
      '# Team rules\n\n- Be\u200b **brief** -->\n',
    )
    put(join(cwd, '.iapeer', 'STYLE.md'), 'One\nTwo\nThree\n')
    await backstage.program('ada', cwd)
    const view = new PromptsPage(ui)
    await view.choose('ada')
    expect(await view.previewedText()).toBe(await muster(sandbox, 'prompt', 'ada'))
    await expect(view.composed.locator('[data-layer="doctrine"] mark')).toHaveText('U+200B')
    await expect(view.preview.getByRole('img')).toHaveAccessibleName(
      /^Identity: \d+ tokens, Doctrine/,
    )

    await view.composed.press('ControlOrMeta+Home')
    await view.composed.press('Enter')
    await view.source.getByRole('textbox').press('x')
    await expect(view.source.getByRole('textbox')).toHaveText(/^---personality: "ada"/)
    await expect(view.source).toContainText('Read-only')
    await view.composed.getByText('Two', { exact: true }).click()
    await expect(view.editor).toBeFocused()
    await ui.page.keyboard.type(' more')
    await expect(view.composed).toContainText('OneTwo moreThree')
    await ui.window.setClipboard('x'.repeat(5_000_000))
    await ui.page.keyboard.press('ControlOrMeta+v')
    await expect(ui.toasts).toContainText('at most 1 MB')
    await expect(view.editor).toHaveText('OneTwo moreThree')
    await buttonIn(view.source, 'Discard').click()
    await expect(view.composed).toContainText('OneTwoThree')

    const binary = put(globalFile(sandbox, 'logo.md'), Buffer.of(0x89, 0, 1, 2))
    const outside = put(join(sandbox.root, 'notes'), 'From afar.')
    symlinkSync(outside, join(cwd, '.iapeer', 'notes.md'))
    await expect(view.preview.getByRole('alert')).toContainText([binary, outside])
    await expect(view.preview).toContainText('ada cannot start')
    await expect(view.row('global/logo.md').getByRole('img', { name: 'Error' })).toBeVisible()
    await view.open('folder/notes.md')
    await expect(view.source.getByRole('alert')).toContainText(outside)
    await buttonIn(view.source, 'Accept').click()
    await expect(view.editor).toHaveText('From afar.')
    rmSync(binary)
    await expect(view.preview.getByRole('alert')).toHaveCount(0)

    const large = 'Twenty-five characters.\n\n'.repeat(41_900)
    put(rules, large)
    await view.open('global/IAPEER.md')
    await expect(view.editor).toContainText('Twenty-five')
    await view.append('Last')
    await ui.page.keyboard.type(' of a megabyte.')
    await expect(view.composed).toContainText('Last of a megabyte.')
    expect(await ui.page.locator('.cm-line').count()).toBeLessThan(1000)
    await view.propose()
    await expect(ui.dialog).toContainText('+1−0')
    await ui.submit('Apply')
    expect(read(rules) === `${large}Last of a megabyte.`).toBe(true)
  },
)

test('drafts outlive the view, the app and their peer', async ({
  ui,
  sandbox,
  backstage,
  open,
}) => {
  const path = put(globalFile(sandbox, 'IAPEER.md'), 'Rules.\n')
  await backstage.program('ada', sandbox.repo('shop'))
  const view = new PromptsPage(ui)
  await ui.row('ada').click()
  await ui.window.press('editPrompt')
  await expect(view.preview).toContainText('Exactly what ada gets')
  await view.append('Unsaved.')
  await ui.page.getByRole('tab', { name: 'Fleet' }).click()
  await view.choose('ada')
  await expect(view.editor).toHaveText('Rules.Unsaved.')
  await view.create('ideas')
  await ui.page.keyboard.type('Only a draft.')
  await view.row('peer/ideas.md').getByRole('button').press('Alt+ArrowUp')
  await expect(view.row('folder/ideas.md')).toContainText('new')
  await ui.window.quit()

  const again = new PromptsPage(new FleetPage(await open()))
  await again.choose('ada')
  await expect(again.row('global/IAPEER.md')).toContainText('draft')
  await again.open('folder/ideas.md')
  await expect(again.editor).toHaveText('Only a draft.')
  await expect(again.outline).not.toContainText('Deleted files')
  expect(await again.previewedText()).toMatch(/Rules\.\nUnsaved\..*Only a draft\./s)
  expect(read(path)).toBe('Rules.\n')

  await again.open('global/IAPEER.md')
  await again.editor.press('ControlOrMeta+End')
  for (const _ of 'Unsaved.') await again.editor.press('Backspace')
  await expect(again.row('global/IAPEER.md')).not.toContainText('draft')

  await muster(sandbox, 'rm', 'ada')
  const stranded = again.outline.getByRole('region', { name: 'Drafts without a scope' })
  await stranded.getByRole('button', { name: 'ideas.md' }).click()
  await again.ui.submit('Create')
  await expect(again.editor).toHaveText('Only a draft.')
  await expect(again.row('global/ideas.md')).toContainText('new')
  await expect(stranded).toBeHidden()
})

test('what is typed and discarded while the engine is away is stored once it is back', async ({
  sandbox,
  open,
}) => {
  const path = put(globalFile(sandbox, 'IAPEER.md'), 'Rules.\n')
  const { pid } = await sandbox.serve()
  const view = new PromptsPage(new FleetPage(await open()))
  await view.choose(null)
  await expect(view.editor).toHaveText('Rules.')
  // Frozen first, so that the window cannot take the engine's place before all is typed.
  process.kill(pid, 'SIGSTOP')
  await view.append('Discarded.')
  await buttonIn(view.source, 'Discard').click()
  await view.append('Kept.')
  process.kill(pid, 'SIGKILL')
  await expect
    .poll(() => callEngine(sandbox, 'prompt.drafts', {}).catch(() => []))
    .toMatchObject([{ path, text: 'Rules.\nKept.' }])
  await expect(view.page.getByText('not stored yet')).toHaveCount(0)
  await buttonIn(view.source, 'History').click()
  await expect(view.side('Text of the version')).toHaveText('Rules.Discarded.')
})
