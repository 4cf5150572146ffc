import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '../harness/test'
import { bash, callTool, editFile, say, sequence, together, writeFile } from '../model'
import { addClaude, expectRefusal, started } from './fleet'

test('Allow runs the whole command, and a second answer is told that it is late', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const command = `echo ${'long '.repeat(200)}> one.txt\ntouch two.txt`
  await ada.tell(bash(command))
  const request = await ada.request()
  expect(request).toMatchObject({ peer: 'ada', kind: 'command', tool: 'Bash', content: command })
  expect(await ada.row()).toMatchObject({ state: 'live', activity: 'needs-you' })
  expect(existsSync(ada.file('one.txt'))).toBe(false)

  await sandbox.json(['allow', request.id])
  await expect.poll(() => existsSync(ada.file('two.txt'))).toBe(true)
  expectRefusal(await sandbox.muster(['deny', request.id]), /already allowed/)
  expectRefusal(await sandbox.muster(['allow', 'a_nothing']), /no request a_nothing/)
  await ada.becomes({ activity: 'idle' })
})

test('Deny runs nothing, and the model gets the reason', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const reason = `not "now": $(touch injected) \\ é`
  await ada.tell(bash('touch denied.txt'))
  await sandbox.json(['deny', (await ada.request()).id, '--reason', reason])
  await expect.poll(() => sandbox.model.toolResults).toHaveLength(1)
  expect(sandbox.model.toolResults[0]).toMatchObject({
    isError: true,
    text: expect.stringContaining(reason),
  })
  await ada.becomes({ activity: 'idle' })
  expect(readdirSync(ada.cwd).sort()).toEqual(['.git', 'README.md'])
})

test('a new file and an edit are shown as diffs', async ({ sandbox }) => {
  await sandbox.serve()
  const files = { 'sum.txt': 'one\ntwo\nthree\n' }
  const ada = await started(addClaude(sandbox, 'ada', [], { trusted: true, files }))
  await ada.tell(
    sequence(editFile(ada.file('sum.txt'), 'two', '2'), writeFile(ada.file('new.txt'), 'fresh\n')),
  )
  const edit = await ada.request()
  expect(edit).toMatchObject({ kind: 'edit', summary: ada.file('sum.txt') })
  expect(edit.content).toContain('@@ -1,3 +1,3 @@\n one\n-two\n+2\n three')
  await sandbox.json(['allow', edit.id])
  const write = await ada.request()
  expect(write.content).toContain('+fresh')
  await sandbox.json(['allow', write.id])
  await expect.poll(() => existsSync(ada.file('new.txt'))).toBe(true)
  expect(readFileSync(ada.file('sum.txt'), 'utf8')).toBe('one\n2\nthree\n')
})

test('the same command twice in one reply needs two answers', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(together(bash('echo x >> log'), bash('echo x >> log')))
  const first = await ada.request()
  await sandbox.json(['allow', first.id])
  const second = await ada.request()
  expect(second.id).not.toBe(first.id)
  await sandbox.json(['deny', second.id])
  await ada.becomes({ activity: 'idle' })
  expect(readFileSync(ada.file('log'), 'utf8')).toBe('x\n')
})

test('a question takes an answer, and a plan can be approved', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }]
  await ada.tell(callTool('AskUserQuestion', { questions }))
  const question = await ada.request()
  expect(question).toMatchObject({ kind: 'question', summary: 'Which colour?' })
  expectRefusal(await sandbox.muster(['allow', question.id]), /one answer for each/)
  await sandbox.json(['allow', question.id, '--answer', 'Blue'])
  await expect.poll(() => sandbox.model.toolResults[0]?.text).toContain('Blue')

  await ada.tell(
    sequence(callTool('EnterPlanMode', {}), callTool('ExitPlanMode', {}), bash('touch after-plan')),
  )
  const plan = await ada.request()
  expect(plan.tool).toBe('ExitPlanMode')
  await sandbox.json(['allow', plan.id])
  // Approving a plan leaves the peer gated.
  expect(await ada.request()).toMatchObject({ content: 'touch after-plan' })
})

test('Yes in the pane clears the card while the command still runs', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch began; sleep 600'))
  const { id } = await ada.request()
  await ada.answerYesInPane('began')
  await expect.poll(() => ada.requests()).toEqual([])
  await ada.becomes({ activity: 'working' })
  expectRefusal(await sandbox.muster(['deny', id]), /already allowed by you in the pane/)
})

test('No in the pane clears the card and ends the turn, though no hook says so', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch refused'))
  const { id } = await ada.request()
  await ada.shows('Do you want to proceed?')
  await ada.keys('Escape')
  await ada.becomes({ activity: 'idle' })
  await expect.poll(() => ada.requests()).toEqual([])
  expectRefusal(await sandbox.muster(['allow', id]), /already denied by you in the pane/)
  expect(existsSync(ada.file('refused'))).toBe(false)
})

test('a card stays when its dialog has left the screen', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch still-wanted'))
  const request = await ada.request()
  await ada.shows('Do you want to proceed?')
  const tty = await ada.tmux('display', '-p', '-t', '=peer:', '#{pane_tty}')
  await sandbox.run('sh', ['-c', 'seq 200 >"$0"', tty])
  await expect.poll(() => ada.screen()).not.toContain('Do you want to proceed?')
  expect(await ada.requests()).toEqual([request])
  await sandbox.json(['allow', request.id])
  await expect.poll(() => existsSync(ada.file('still-wanted'))).toBe(true)
})

test('a request is back, with its id, after the engine is killed', async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch survived'))
  const request = await ada.request()
  await engine.kill()
  await sandbox.serve()
  expect(await ada.requests()).toEqual([request])
  expect(existsSync(ada.file('survived'))).toBe(false)
  await sandbox.json(['allow', request.id])
  await expect.poll(() => existsSync(ada.file('survived'))).toBe(true)
})

test('with no engine, a request waits, and one answered in the pane never shows', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(sequence(bash('touch first'), bash('touch second'), say('both done')))
  const first = await ada.request()
  await engine.stop()
  const pane = () => ada.capture()
  await ada.answerYesInPane('first')
  await expect.poll(pane).toMatch(/touch second[\s\S]*Do you want to proceed/)

  await sandbox.serve()
  const request = await ada.request()
  expect(request.content).toBe('touch second')
  expectRefusal(await sandbox.muster(['deny', first.id]), /already allowed by you in the pane/)
  await sandbox.json(['allow', request.id])
  await ada.shows('both done')
  await expect.poll(() => readdirSync(join(ada.launchDir, 'asks'))).toEqual([])
})

test('stopping a peer withdraws its request', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(bash('touch never'))
  const { id } = await ada.request()
  await ada.do('stop')
  expect(await ada.requests()).toEqual([])
  expectRefusal(await sandbox.muster(['allow', id]), /Too late/)
  expect(existsSync(ada.file('never'))).toBe(false)
})

test("a project's settings cannot switch the cards off", async ({ sandbox }) => {
  await sandbox.serve()
  const settings = { disableAllHooks: true, permissions: { defaultMode: 'acceptEdits' } }
  const files = { '.claude/settings.json': JSON.stringify(settings) }
  const ada = await started(addClaude(sandbox, 'ada', [], { trusted: true, files }))
  await ada.tell(writeFile(ada.file('gated.txt'), 'x'))
  expect(await ada.request()).toMatchObject({ tool: 'Write' })
})

test("a background subagent's request is a card that outlasts the turn", async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const errand = {
    description: 'An errand',
    prompt: bash('touch by-subagent'),
    subagent_type: 'general-purpose',
    run_in_background: true,
  }
  await ada.tell(sequence(callTool('Agent', errand), say('the turn is over')))
  const request = await ada.request()
  expect(request).toMatchObject({ content: 'touch by-subagent', subagent: 'general-purpose' })
  await ada.shows('the turn is over')
  expect(await ada.row()).toMatchObject({ activity: 'needs-you' })
  await sandbox.json(['allow', request.id])
  await expect.poll(() => existsSync(ada.file('by-subagent'))).toBe(true)
})
