import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { bash, callTool, hold, say, sequence, together } from '../model'
import { addClaude, expectRefusal, isAlive, started } from './fleet'

const errand = (prompt) =>
  callTool('Agent', { description: 'An errand', prompt, subagent_type: 'general-purpose' })

test('Left at the prompt moves no conversation, and stopping one Claude leaves another working', async ({
  sandbox,
}) => {
  await sandbox.serve()
  // Both are added first, since a running Claude rewrites the file that holds its trusted folders.
  const [ada, bo] = [await addClaude(sandbox, 'ada'), await addClaude(sandbox, 'bo')]
  for (const peer of [ada, bo]) await peer.do('start')
  const { sessionId } = await bo.row()
  for (const peer of [ada, bo]) {
    await peer.tell(say('a first turn'))
    await peer.becomes({ activity: 'idle' })
    await peer.keys('Left')
  }
  await bo.tell(hold('at work'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  const { pid } = await ada.row()
  await ada.do('stop')
  expect(isAlive(pid)).toBe(false)
  expect(sandbox.model.held).toBe(1)
  expect(await bo.row()).toMatchObject({ sessionId, activity: 'working' })
})

test('mail waits for a history search to close', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.keys('C-r')
  await ada.shows('search prompts:')
  const id = await ada.send(say('after the search'))
  await expect
    .poll(() => ada.message(id))
    .toMatchObject({ status: 'queued', reason: expect.stringContaining('open in its pane') })
  await ada.keys('Escape')
  await ada.shows('after the search')
})

for (const display of ['inline', 'fullscreen']) {
  test(`${display}, with a long name and a draft taller than the pane, mail gets through`, async ({
    sandbox,
  }) => {
    await sandbox.serve()
    const ada = await started(
      addClaude(sandbox, 'ada', ['--display', display, '--', '-n', 'long name '.repeat(15)]),
    )
    expect(await ada.tmux('display', '-p', '#{alternate_on}')).toBe(
      display === 'inline' ? '0' : '1',
    )
    for (let line = 1; line <= 45; line++) await ada.keys(`draft${line}`, 'C-j')
    await ada.shows('draft45')
    await ada.tell('past the draft')
    await expect
      .poll(() => sandbox.model.userTexts)
      .toEqual([expect.not.stringContaining('draft45')])
    await ada.shows('draft45')
  })
}

test('in vim mode, interrupt ends the turn and mail still arrives', async ({ sandbox }) => {
  writeFileSync(
    join(sandbox.claudeConfigDir, 'settings.json'),
    JSON.stringify({ editorMode: 'vim' }),
  )
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.shows('-- INSERT --')
  await ada.tell(hold('thinking\n\naloud'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.do('interrupt')
  await expect.poll(() => sandbox.model.held).toBe(0)
  await ada.tell(say('from normal mode'))
  await ada.shows('from normal mode')
})

test('a message that is interrupted before any reply is not left in the composer', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(`cancelled ${hold('')}`)
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.do('interrupt')
  await ada.keys('mine', 'Enter')
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toBe('mine')
})

test('a background subagent does not hold up mail', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(sequence(errand(hold('a long errand')), say('the turn is over')))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.tell(say('meanwhile'))
  await ada.shows('● meanwhile')
  expect(sandbox.model.held).toBe(1)
  await expect(async () =>
    expectRefusal(await ada.run('interrupt'), /only background agents/),
  ).toPass()
})

test("Yes in the pane clears a foreground subagent's card", async ({ sandbox }) => {
  await sandbox.serve({ env: { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' } })
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(errand(bash('touch began; sleep 600')))
  const { id } = await ada.request()
  await ada.answerYesInPane('began')
  expectRefusal(await sandbox.muster(['deny', id]), /Too late.* in the pane/)
})

test('requests that are made together each get a card and an answer of their own', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const paths = ['open', 'shut'].map((name) => join(sandbox.root, name))
  for (const path of paths) writeFileSync(path, `words in ${path}`)
  await ada.tell(together(...paths.map((file_path) => callTool('Read', { file_path }))))
  for (const [index, verb] of ['allow', 'deny'].entries()) {
    const its = async () =>
      (await ada.requests()).find(({ content }) => content.includes(paths[index]))
    await expect.poll(its).toMatchObject({ kind: 'tool', tool: 'Read' })
    await sandbox.json([verb, (await its()).id])
  }
  await expect.poll(() => sandbox.model.toolResults).toHaveLength(2)
  const results = JSON.stringify(sandbox.model.toolResults)
  expect(paths.map((path) => results.includes(`words in ${path}`))).toEqual([true, false])
})

test('a mode chosen in the pane shows on the peer, until the next start', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.keys('BTab')
  await ada.shows('accept edits on')
  await ada.tell('carry on')
  await ada.becomes({ leniency: 'accepts edits' })
  await ada.do('restart')
  await ada.tell(bash('touch asked-again'))
  await ada.request()
  expect(await ada.row()).toMatchObject({ leniency: null })
})

test('--trust-mcp accepts several servers at once', async ({ sandbox }) => {
  await sandbox.serve()
  const mcpServers = Object.fromEntries(
    ['one', 'two'].map((name) => [name, { command: 'touch', args: [name] }]),
  )
  const files = { '.mcp.json': JSON.stringify({ mcpServers }) }
  const ada = await started(addClaude(sandbox, 'ada', ['--trust-mcp'], { trusted: true, files }))
  await expect.poll(() => ['one', 'two'].every((name) => existsSync(ada.file(name)))).toBe(true)
})
