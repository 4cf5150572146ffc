import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, callTool, hold, say, sequence, together, writeFile } from '../model'
import { codexConfigFile } from '../world/codex-config'
import { addPeer, expectRefusal, isAlive, started } from './fleet'

const MCP_SERVER = join(import.meta.dirname, '..', 'world', 'mcp-server.cjs')

const addCodex = (sandbox, flags = ['--trust'], name = 'ada') =>
  addPeer(sandbox, name, sandbox.repo(name), ['--runtime', 'codex', ...flags])

const sandboxed = (cmd) => callTool('exec_command', { cmd })
const userConfig = (sandbox) => readFileSync(codexConfigFile(sandbox.home), 'utf8')
const serverPid = (peer) => Number(readFileSync(join(peer.launchDir, 'app-server.pid'), 'utf8'))

function folder(sandbox, name) {
  mkdirSync(join(sandbox.root, name))
  return join(sandbox.root, name)
}

test("a gated peer writes unasked to its folder and roots alone, and the user's config stays", async ({
  sandbox,
}) => {
  await sandbox.serve()
  const online = '$&\nnetwork_access = true'
  const before = userConfig(sandbox).replace('[sandbox_workspace_write]', online)
  writeFileSync(codexConfigFile(sandbox.home), before)
  const [root, other] = [folder(sandbox, 'a "root"'), folder(sandbox, 'other')]
  const flags = ['--trust', '--writable-root', root, '--effort', 'high']
  const ada = await started(addCodex(sandbox, flags))
  for (const name of ['started', 'resumed']) {
    const files = [ada.cwd, root, other].map((place) => join(place, name))
    await ada.tell(sequence(sandboxed(`touch '${files.join("' '")}'`), say(`tried when ${name}`)))
    await ada.shows(`tried when ${name}`)
    expect(files.map((file) => existsSync(file))).toEqual([true, true, false])
    expect(sandbox.model.turns.at(-1).effort).toBe('high')
    if (name === 'started') await ada.do('restart')
  }
  expect(userConfig(sandbox)).toBe(before)

  // With the network on, the sandbox reaches the engine, and on Linux it has pids of its own.
  const cmd = `env -u MUSTER_PEER_TOKEN node ${sandbox.cli} allow a_0`
  await ada.tell(sequence(callTool('exec_command', { cmd, yield_time_ms: 30_000 }), say('refused')))
  await ada.shows('refused')
  expect(sandbox.model.toolResults.at(-1).text).toContain('inside the peer ada')
})

test("/clear and /new in the pane are followed, and stay gated whatever the user's config says", async ({
  sandbox,
}) => {
  await sandbox.serve()
  const lenient = 'approval_policy = "never"\nsandbox_mode = "danger-full-access"\n'
  writeFileSync(codexConfigFile(sandbox.home), lenient + userConfig(sandbox))
  const ada = await started(addCodex(sandbox))
  const { sessionId } = await ada.row()
  await ada.keys('-l', '/clear')
  await ada.shows('› /clear')
  expectRefusal(await ada.run('clear'), /Cannot clear now/)
  await ada.keys('Enter')
  await expect.poll(async () => (await ada.row()).sessionId).not.toBe(sessionId)
  const cleared = (await ada.row()).sessionId
  // A silent command shows only by its end that it was allowed, which corrects the record.
  await ada.tell(bash('until [ -e go ]; do sleep 0.1; done'))
  const silent = await ada.request()
  const fate = async () => (await sandbox.muster(['deny', silent.id])).stderr
  await ada.shows('Would you like to run')
  await ada.keys('y')
  await expect.poll(() => ada.requests()).toEqual([])
  expect(await fate()).toContain('withdrawn')
  writeFileSync(ada.file('go'), '')
  await expect.poll(fate).toContain('allowed by you in the pane')
  await ada.becomes({ activity: 'idle', leniency: null })

  await ada.keys('-l', '/new')
  await ada.shows('› /new')
  await ada.keys('Enter')
  await expect.poll(async () => (await ada.row()).sessionId).not.toBe(cleared)
  await ada.tell(bash('touch made'))
  expect((await ada.request()).content).toMatch(/^\S+ -lc 'touch made'$/)
  expect(await ada.row()).toMatchObject({
    leniency: null,
    sessionId: sandbox.model.turns.at(-1).sessionId,
  })

  // A server with an open request outwaits a polite signal.
  const server = serverPid(ada)
  await ada.do('stop')
  expect(isAlive(server)).toBe(false)
  expect(existsSync(ada.file('made'))).toBe(false)
})

test('a conversation that was yolo is gated when a gated peer adopts it', async ({ sandbox }) => {
  await sandbox.serve()
  const root = folder(sandbox, 'root')
  const flags = ['--trust', '--approval', 'yolo', '--writable-root', root]
  const ada = await started(addCodex(sandbox, flags))
  await ada.tell(say('said in yolo'))
  await ada.shows('said in yolo')
  const { sessionId, leniency } = await ada.row()
  expect(leniency).toBe('yolo')
  await ada.do('rm')
  const bob = await started(addCodex(sandbox, ['--trust', '--resume', sessionId], 'bob'))
  for (const place of [root, ada.cwd]) {
    await bob.tell(writeFile(join(place, 'note'), 'text\n'))
    await sandbox.json(['deny', (await bob.request()).id])
    await bob.becomes({ activity: 'idle', leniency: null, sessionId })
    expect(existsSync(join(place, 'note'))).toBe(false)
  }
})

test('an edit that is asked for while no engine runs gets its card, and its message came once', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await started(addCodex(sandbox))
  const note = join(folder(sandbox, 'outside'), 'note')
  writeFileSync(note, 'old\n')
  const patch = writeFile(note, 'new\n')
  const id = await ada.send(together(hold('about to write'), patch))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await engine.kill()
  sandbox.model.release()
  await expect.poll(() => ada.capture()).toMatch('following edits')
  await sandbox.serve()
  const request = await ada.request()
  expect(request).toMatchObject({ kind: 'edit', content: expect.stringContaining('-old\n+new') })
  await sandbox.json(['allow', request.id])
  await expect.poll(() => readFileSync(note, 'utf8')).toBe('new\n')
  expect(await ada.message(id)).toMatchObject({ status: 'delivered' })
  expect(sandbox.model.userTexts).toHaveLength(1)
})

test('MCP calls and forms get cards, which the end of the app-server withdraws as the peer restarts', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const note = join(sandbox.root, 'note')
  const args = JSON.stringify([MCP_SERVER, note])
  const server = `mcp_servers.notes={command="${process.execPath}",args=${args},required=true}`
  const ada = await started(addCodex(sandbox, ['--trust', '--', '-c', server]))
  const ask = async (text) => {
    await ada.tell(callTool('mcp__notes__note', { text }))
    const request = await ada.request()
    expect(request).toMatchObject({ kind: 'tool', tool: 'notes.note' })
    expect(JSON.parse(request.content)).toEqual({ text })
    return request.id
  }
  await sandbox.json(['deny', await ask('unwanted')])
  await ada.becomes({ activity: 'idle' })
  expect(existsSync(note)).toBe(false)
  await sandbox.json(['allow', await ask('wanted')])
  await expect.poll(() => existsSync(note) && readFileSync(note, 'utf8')).toBe('wanted')

  const inPane = await ask('cancelled')
  await ada.shows('enter to submit')
  await ada.keys('Escape')
  await ada.becomes({ activity: 'idle' })
  expectRefusal(await sandbox.muster(['allow', inPane]), /denied by you in the pane/)

  const fields = { copies: { type: 'integer' }, rush: { type: 'boolean' } }
  await ada.tell(callTool('mcp__notes__form', { fields }))
  const form = await ada.request()
  expect(form).toMatchObject({ kind: 'question', summary: 'notes asks: Fill this in.' })
  const fill = (copies) => sandbox.muster(['allow', form.id, '--answer', copies, '--answer', 'Yes'])
  expectRefusal(await fill('a few'), /"copies" takes a whole number/)
  await fill('3')
  await expect.poll(() => readFileSync(note, 'utf8')).toContain('{"copies":3,"rush":true}')

  const late = await ask('too late')
  const { pid, sessionId } = await ada.row()
  process.kill(serverPid(ada), 'SIGKILL')
  await expect.poll(() => ada.requests()).toEqual([])
  expectRefusal(await sandbox.muster(['allow', late]), /Too late/)
  await ada.tell(say('back again'))
  await ada.shows('back again')
  expect(isAlive(pid)).toBe(false)
  expect(await ada.row()).toMatchObject({ sessionId })
})

test(
  'questions, wider permissions, plans and subagents get cards',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    let engine = await sandbox.serve()
    const features = '$&\ndefault_mode_request_user_input = true\nrequest_permissions_tool = true'
    writeFileSync(
      codexConfigFile(sandbox.home),
      userConfig(sandbox).replace('[features]', features),
    )
    const ada = await started(addCodex(sandbox, ['--trust', '--model', 'scripted-two']))
    const { sessionId } = await ada.row()
    const options = ['Red', 'Blue'].map((label) => ({ label, description: 'A colour' }))
    const questions = [{ id: 'colour', header: 'Colour', question: 'Which colour?', options }]
    for (const [verdict, flag, words] of [
      ['allow', '--answer', 'Teal'],
      ['deny', '--reason', 'choose yourself'],
    ]) {
      await ada.tell(callTool('request_user_input', { questions }))
      const question = await ada.request()
      expect(question).toMatchObject({ kind: 'question', summary: 'Which colour?' })
      await sandbox.json([verdict, question.id, flag, words])
      await expect.poll(() => sandbox.model.toolResults.at(-1)?.text).toContain(words)
    }

    const outside = folder(sandbox, 'outside')
    const widen = callTool('request_permissions', {
      permissions: { file_system: { write: [outside] } },
    })
    for (const verdict of ['allow', 'deny']) {
      await ada.tell(
        sequence(widen, sandboxed(`touch ${outside}/${verdict}`), say(`after ${verdict}`)),
      )
      const request = await ada.request()
      expect(request.content).toContain(outside)
      await sandbox.json([verdict, request.id])
      await ada.shows(`after ${verdict}`)
      expect(existsSync(join(outside, verdict))).toBe(verdict === 'allow')
    }

    // The TUI ignores the key until it has drawn the turn's end.
    await ada.becomes({ activity: 'idle' })
    await expect.poll(() => ada.screen()).not.toContain('to interrupt')
    await ada.keys('BTab')
    await ada.shows('Plan mode')
    const propose = (plan) => say(`<proposed_plan>\n${plan}</proposed_plan>\n`)
    const tallerThanThePane = `# Paint it teal\n${'- Add a **coat**\n'.repeat(80)}`
    await ada.tell(propose(tallerThanThePane))
    const first = await ada.request()
    expect(first).toMatchObject({ kind: 'plan', content: tallerThanThePane })
    await sandbox.json(['deny', first.id, '--reason', `Make it red ${propose('# Paint it red\n')}`])
    const plan = await ada.request()
    expect(plan).toMatchObject({ kind: 'plan', content: '# Paint it red\n' })
    await engine.kill()
    engine = await sandbox.serve()
    await ada.becomes({ activity: 'needs-you' })
    await sandbox.json(['allow', plan.id])
    await expect.poll(() => sandbox.model.userTexts.at(-1)).toMatch(/implement the plan/i)
    await ada.becomes({ activity: 'idle', leniency: null })

    await ada.tell(callTool('multi_agent_v1.spawn_agent', { message: bash('touch delegated') }))
    const { id, subagent } = await ada.request()
    expect(subagent).toEqual(expect.any(String))
    await engine.kill()
    await sandbox.serve()
    await ada.becomes({ activity: 'needs-you', sessionId })
    await sandbox.json(['allow', id])
    await expect.poll(() => existsSync(ada.file('delegated'))).toBe(true)
  },
)

test('trust is left to the owner, and a missing login fails the start', async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await addCodex(sandbox, [])
  expectRefusal(await ada.run('start'), /waits at "Trust this folder\?"/)
  await ada.do('stop')
  expect(userConfig(sandbox)).not.toContain('trusted')

  const needsLogin = userConfig(sandbox).replace(/^env_key.*/m, 'requires_openai_auth = true')
  writeFileSync(codexConfigFile(sandbox.home), needsLogin)
  expectRefusal(await ada.run('start'), /not logged in/)
  writeFileSync(codexConfigFile(sandbox.home), '[a]\n[a]\n')
  expectRefusal(await ada.run('start'), /config\.toml.*duplicate key/)
})

test('doctor tells of a login where it can', async ({ sandbox }) => {
  const logins = async () =>
    (await sandbox.json(['doctor']))
      .filter(({ name }) => name === 'codex' || name === 'opencode')
      .map(({ detail }) => detail.split(', ').at(-1))
  expect(await logins()).toEqual(['login unknown', 'login unknown'])
  writeFileSync(
    codexConfigFile(sandbox.home),
    userConfig(sandbox).replace(/^model_provider .*/, ''),
  )
  expect((await logins())[0]).toMatch(/^not logged in/)

  writeFileSync(join(sandbox.home, '.codex', 'auth.json'), '{"OPENAI_API_KEY":"dummy"}')
  const data = join(sandbox.home, '.local', 'share', 'opencode')
  mkdirSync(data, { recursive: true })
  writeFileSync(join(data, 'auth.json'), '{"scripted":{"type":"api","key":"dummy"}}')
  expect(await logins()).toEqual(['logged in', 'logged in'])
})

test(
  'with no app-server, the pane works and is gated, and the peer says why',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const codex = join(sandbox.root, 'codex-without-server')
    const script = `#!/bin/sh
[ "$1" = app-server ] && echo 'error: no such subcommand' >&2 && exit 2
exec '${sandbox.env.MUSTER_CODEX_BIN}' "$@"
`
    writeFileSync(codex, script, { mode: 0o755 })
    await sandbox.serve({ env: { MUSTER_CODEX_BIN: codex } })
    const ada = await addCodex(sandbox)
    expect(await ada.do('start')).toMatchObject({
      state: 'live',
      activity: 'unknown',
      detail: expect.stringContaining('no such subcommand'),
    })
    await ada.tmux('set-buffer', bash('touch made'), ';', 'paste-buffer', '-p', '-t', '=peer:')
    await ada.keys('Enter')
    await ada.shows('Would you like to run')
    expectRefusal(await ada.run('interrupt'), /Its pane still works/)
  },
)
