import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { remembers } from '../harness/heard'
import { expect, test } from '../harness/test'
import { bash, callTool, failWith, hold, say } from '../model'
import { addClaude, addPeer, expectRefusal, isAlive, started } from './fleet'

function transcriptOf(sandbox, sessionId) {
  const projects = join(sandbox.claudeConfigDir, 'projects')
  return join(projects, readdirSync(projects)[0], `${sessionId}.jsonl`)
}

test('model, effort and disallowed tools reach the model, also on resume', async ({ sandbox }) => {
  await sandbox.serve()
  const flags = ['--model', 'sonnet', '--effort', 'high', '--disallowed-tools', 'WebFetch, Write']
  const ada = await started(addClaude(sandbox, 'ada', flags))
  const { sessionId, pid, ...row } = await ada.row()
  expect(row).toMatchObject({
    name: 'ada',
    runtime: 'claude',
    cwd: ada.cwd,
    state: 'live',
    activity: 'idle',
  })
  expect(isAlive(pid)).toBe(true)

  for (const reply of ['before the restart', 'after the restart']) {
    await ada.tell(say(reply))
    await ada.shows(reply)
    const turn = sandbox.model.turns.at(-1)
    expect(turn).toMatchObject({
      sessionId,
      effort: 'high',
      model: expect.stringContaining('sonnet'),
    })
    expect(turn.tools).toContain('Bash')
    expect(turn.tools).not.toContain('Write')
    await ada.do('restart')
  }
  expect(remembers(sandbox, 'before the restart')).toBe(true)
  expect(isAlive(pid)).toBe(false)
})

test('a peer keeps its session id with or without a turn, until it starts fresh', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const { sessionId } = await ada.row()
  expect(await ada.do('restart')).toMatchObject({ sessionId })
  await ada.tell(say('the first life'))
  await ada.shows('the first life')
  await ada.do('sleep')
  expect(await ada.screen()).toContain('the first life')

  expect((await ada.do('start', '--fresh')).sessionId).not.toBe(sessionId)
  await ada.tell(say('the second life'))
  await ada.shows('the second life')
  expect(remembers(sandbox, 'the first life')).toBe(false)

  const bo = await started(
    addPeer(sandbox, 'bo', ada.cwd, ['--runtime', 'claude', '--resume', sessionId]),
  )
  await bo.tell(say('adopted'))
  await bo.shows('● adopted')
  expect(remembers(sandbox, 'the first life')).toBe(true)
  expect(await bo.row()).toMatchObject({ sessionId })
})

test('a missing transcript fails clearly and keeps the id, and resumes once it is back', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(say('worth keeping'))
  await ada.shows('worth keeping')
  const { sessionId } = await ada.do('stop')
  const transcript = transcriptOf(sandbox, sessionId)
  renameSync(transcript, join(sandbox.root, 'moved'))

  expectRefusal(await ada.run('start'), new RegExp(`cannot find conversation ${sessionId}`))
  expect(await ada.row()).toMatchObject({ state: 'failed', sessionId })

  renameSync(join(sandbox.root, 'moved'), transcript)
  await ada.do('start')
  await ada.tell(say('back again'))
  await ada.shows('back again')
  expect(remembers(sandbox, 'worth keeping')).toBe(true)
})

test('a turn that ends with no hook stops showing as working', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(hold('thinking\n\naloud'))
  await ada.becomes({ activity: 'working' })
  await ada.keys('Escape')
  await ada.becomes({ activity: 'idle' })

  await ada.tell(failWith(400))
  await ada.becomes({ activity: 'idle', detail: expect.stringContaining('last turn failed') })
})

test('a command left in the background leaves the peer idle and reachable', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(callTool('Bash', { command: 'touch began; sleep 600', run_in_background: true }))
  const request = await ada.request()
  expect(request.details).toEqual(['run_in_background: true'])
  await sandbox.json(['allow', request.id])
  await ada.shows('Done.')
  await ada.becomes({ activity: 'idle' })
  await ada.tell(say('still listening'))
})

test('interrupt ends a turn, and at an idle prompt does nothing', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(hold('thinking\n\naloud'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await Promise.all([ada.do('interrupt'), ada.do('interrupt')])
  await expect.poll(() => sandbox.model.held).toBe(0)
  await ada.do('interrupt')
  expect(await ada.row()).toMatchObject({ activity: 'idle' })
  await ada.tell(say('no rewind dialog in the way'))
})

test('compact keeps the session, and clear begins another that is then resumed', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  const { sessionId } = await ada.row()
  expectRefusal(await ada.run('compact'), /did not carry out/)
  await ada.tell(say('old news'))
  await ada.do('compact')
  expect(sandbox.model.requests.map(({ purpose }) => purpose)).toContain('summary')
  expect(await ada.row()).toMatchObject({ sessionId, activity: 'idle' })

  await ada.do('clear')
  const cleared = (await ada.row()).sessionId
  expect(cleared).not.toBe(sessionId)
  expect(await ada.do('restart')).toMatchObject({ sessionId: cleared })
  await ada.tell(say('a clean slate'))
  await ada.shows('a clean slate')
  expect(sandbox.model.turns.at(-1).sessionId).toBe(cleared)
  expect(remembers(sandbox, 'scripted conversation')).toBe(false)
})

test('the trust dialog is answered only if the owner chose that', async ({ sandbox }) => {
  await sandbox.serve()
  await started(addClaude(sandbox, 'trusting', ['--trust'], {}))
  const subfolder = join(sandbox.repo('shop', { files: { 'web/index.html': '' } }), 'web')
  await started(addPeer(sandbox, 'web', subfolder, ['--runtime', 'claude', '--trust']))

  const wary = await addClaude(sandbox, 'wary', [], {})
  expectRefusal(await wary.run('start'), /waits at "Trust this folder\?".*muster attach wary/)
  expect(await wary.row()).toMatchObject({ state: 'starting', activity: 'needs-you' })
  const id = await wary.send(say('trusted at last'))
  expect(await wary.message(id)).toMatchObject({ status: 'queued' })

  await sandbox.muster(['shutdown'])
  await sandbox.serve()
  await wary.becomes({ state: 'starting', activity: 'needs-you' })
  await wary.keys('Down')
  await wary.shows('❯ Yes, I trust')
  await wary.keys('Enter')
  await wary.shows('trusted at last')
})

test('trusting a folder grants neither its MCP servers nor its imports', async ({ sandbox }) => {
  await sandbox.serve()
  const outside = join(sandbox.root, 'outside.md')
  writeFileSync(outside, 'Words from outside.\n')
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { demo: { command: 'touch', args: ['mcp-ran'] } } }),
    'CLAUDE.md': `@${outside}\n`,
  }
  const folderOnly = await addClaude(sandbox, 'folder-only', ['--trust'], { files })
  expectRefusal(await folderOnly.run('start'), /waits at "New MCP server found/)
  const noImports = await addClaude(sandbox, 'no-imports', ['--trust', '--trust-mcp'], { files })
  expectRefusal(await noImports.run('start'), /waits at "Allow external CLAUDE.md/)

  const all = await started(
    addClaude(sandbox, 'all', ['--trust', '--trust-mcp', '--trust-imports'], { files }),
  )
  await all.tell(say('granted'))
  await all.shows('granted')
  expect(JSON.stringify(sandbox.model.turns.at(-1))).toContain('Words from outside.')
  await expect.poll(() => existsSync(all.file('mcp-ran'))).toBe(true)
  expect(existsSync(folderOnly.file('mcp-ran'))).toBe(false)
})

test('a dialog that Muster does not know goes to the owner', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await addClaude(sandbox, 'ada', ['--trust'], {
    files: { '.claude/settings.json': '{\n' },
  })
  expectRefusal(await ada.run('start'), /waits at "Settings Error"/)
  expect(await ada.do('stop')).toMatchObject({ state: 'stopped' })
})

test('a missing login fails the start, and doctor says so', async ({ sandbox }) => {
  const env = { ANTHROPIC_AUTH_TOKEN: undefined }
  await sandbox.serve({ env })
  const ada = await addClaude(sandbox, 'ada')
  expectRefusal(await ada.run('start'), /not logged in/)
  expect(await ada.row()).toMatchObject({ state: 'failed', pid: null })
  expect(await ada.screen()).toContain('Not logged in')
  expect(await sandbox.json(['doctor'], { env })).toContainEqual(
    expect.objectContaining({
      name: 'claude',
      status: 'warn',
      detail: expect.stringContaining('not logged in'),
    }),
  )
})

test('a wrapper script around Claude changes nothing', async ({ sandbox }) => {
  const wrapper = join(sandbox.root, 'wrapper')
  writeFileSync(
    wrapper,
    `#!/bin/sh\necho wrapping\n'${sandbox.env.MUSTER_CLAUDE_BIN}' "$@"\necho over\n`,
    { mode: 0o755 },
  )
  await sandbox.serve({ env: { MUSTER_CLAUDE_BIN: wrapper } })
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(hold('thinking\n\naloud'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.do('interrupt')
  expect(await ada.row()).toMatchObject({ activity: 'idle' })
})

test('yolo runs without asking for an ordinary user, and is explained to root', async ({
  sandbox,
}) => {
  if (process.getuid() === 0) {
    await sandbox.serve()
    const rooted = await addClaude(sandbox, 'rooted', ['--approval', 'yolo'])
    expectRefusal(await rooted.run('start'), /as root\. Run Muster as an ordinary user/)
  }
  const user = sandbox.unprivileged()
  await user.serve()
  const ada = await started(addClaude(user, 'ada', ['--approval', 'yolo']))
  await ada.tell(bash('touch unasked'))
  await expect.poll(() => existsSync(ada.file('unasked'))).toBe(true)
  expect(await ada.requests()).toEqual([])
  expect(existsSync(join(user.claudeConfigDir, 'settings.json'))).toBe(false)
})
