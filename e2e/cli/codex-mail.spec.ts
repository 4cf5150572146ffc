import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '../../adapters/codex/session'
import { expect, test } from '../harness/test'
import { callTool, failWith, hold, limitedUntil, mailTool, say, sequence } from '../model'
import { codexConfigFile } from '../world/codex-config'
import { addPeer, isAlive, started } from './fleet'

const MCP_SERVER = join(import.meta.dirname, '..', 'world', 'mcp-server.cjs')

const addCodex = (sandbox, flags = []) =>
  addPeer(sandbox, 'ada', sandbox.repo('ada'), ['--runtime', 'codex', '--trust', ...flags])

/** Takes the engine's place at a launch, so that the test chooses the moment at which it dies. */
function takeOver(peer) {
  const events = []
  const pane = { screen: () => peer.tmux('capture-pane', '-e', '-p', '-t', '=peer:') }
  const session = connect({ dir: peer.launchDir, pane, report: (event) => events.push(event) })
  const all = (type) => events.filter((event) => event.type === type)
  const deliver = (id, text, committing = () => {}) =>
    session.courier.deliver({ id, text }, committing)
  return {
    session,
    all,
    deliver,
    latest: (type) => expect.poll(() => all(type).at(-1)),
    send: (id, text) => expect.poll(() => deliver(id, text)).toEqual({ type: 'sent' }),
    trace: (id) => session.courier.trace(id, all('conversation').at(-1)?.conversation ?? null),
  }
}

test('mail wakes a peer that has its tools, leaves its draft and plan alone, and is never a command', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const note = join(sandbox.root, 'note')
  const own = `[mcp_servers.notes]\ncommand="${process.execPath}"\nargs=${JSON.stringify([MCP_SERVER, note])}`
  appendFileSync(
    codexConfigFile(sandbox.home),
    `${own}\nrequired=true\ndefault_tools_approval_mode="approve"\n`,
  )
  const ada = await addCodex(sandbox)
  const write = (message) => mailTool('send_to_peer', { personality: 'owner', message })
  const written = () =>
    expect.poll(async () => (await sandbox.json(['mail'])).filter(({ from }) => from === 'ada'))
  await ada.tell(
    sequence(write('In the first turn'), callTool('mcp__notes__note', { text: 'own' })),
  )
  await written().toHaveLength(1)
  await expect.poll(() => existsSync(note)).toBe(true)
  const { sessionId } = await ada.row()

  await ada.keys('-l', 'half a sentence')
  await ada.shows('› half a sentence')
  const bodies = ['!touch ran', '/clear', `${'é'.repeat(127 * 1024)} ${say('read it all')}`]
  for (const body of bodies) await ada.tell(body)
  await ada.shows(/read it all[\s\S]*› half a sentence/)
  const heard = sandbox.model.userTexts.slice(1)
  expect(heard.map((text, index) => text.includes(`<msg>${bodies[index]}</msg>`))).toEqual([
    true,
    true,
    true,
  ])
  expect(existsSync(ada.file('ran'))).toBe(false)

  await expect.poll(() => ada.screen()).not.toContain('to interrupt')
  await ada.keys('C-u', 'BTab')
  await ada.shows('Plan mode')
  await ada.tell(hold('<proposed_plan>\n# Paint it teal\n</proposed_plan>\n'))
  const waiting = await ada.send(say('after the plan'))
  await expect.poll(() => sandbox.model.held).toBe(1)
  sandbox.model.release()
  const plan = await ada.request()
  expect(await ada.message(waiting)).toMatchObject({ status: 'queued' })
  await sandbox.json(['deny', plan.id])
  await ada.shows('after the plan')

  const server = Number(readFileSync(join(ada.launchDir, 'app-server.pid'), 'utf8'))
  await ada.becomes({ activity: 'idle' })
  await ada.keys('-l', '/exit')
  await ada.shows('› /exit')
  await ada.keys('Enter')
  await ada.becomes({ state: 'asleep', sessionId })
  await expect.poll(() => isAlive(server)).toBe(false)
  await ada.tell(write('After a sleep'))
  await written().toHaveLength(2)
  expect(sandbox.model.turns.at(-1).sessionId).toBe(sessionId)
  await ada.do('clear')
  await ada.tell(write('After a clear'))
  await written().toHaveLength(3)

  await sandbox.json(['send', 'ada', '--attach', note], { input: 'See the file' })
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain('See the file')
  const [, path] = /<attachment path="(.*)"/.exec(sandbox.model.userTexts.at(-1))
  await ada.tell(callTool('exec_command', { cmd: `cat '${path}'` }))
  await expect.poll(() => sandbox.model.toolResults.at(-1).text).toContain('"output":"own"')
})

test('whoever takes over can tell what became of a message, what limits the peer, and what it would lose', async ({
  sandbox,
}) => {
  const config = readFileSync(codexConfigFile(sandbox.home), 'utf8')
  // Retries that outlast the test.
  writeFileSync(
    codexConfigFile(sandbox.home),
    config.replace('wire_api', 'stream_max_retries = 50\n$&'),
  )
  const engine = await sandbox.serve()
  const ada = await started(addCodex(sandbox, ['--model', 'scripted-two']))
  await engine.kill()
  const { model } = sandbox
  const count = (word) => model.userTexts.filter((text) => text.includes(word)).length
  let next = takeOver(ada)
  const restart = () => {
    next.session.close()
    next = takeOver(ada)
  }
  try {
    // Before the request is written, and with it on its way.
    for (const [id, dying] of [
      ['m_1', (die) => die()],
      ['m_2', setImmediate],
    ]) {
      await next.latest('activity').toMatchObject({ activity: 'idle' })
      await next.deliver(id, `word-${id}`, () => dying(restart)).catch(() => {})
      await expect.poll(() => next.trace(id)).not.toBe('unsure')
      if ((await next.trace(id)) === 'absent') await next.send(id, `word-${id}`)
    }
    await next.send('m_3', hold('at work'))
    await expect.poll(() => model.held).toBe(1)
    expect([count('word-m_1'), count('word-m_2')]).toEqual([1, 1])
    expect(await next.deliver('m_4', 'Too soon')).toMatchObject({ type: 'held' })
    expect([await next.trace('m_3'), await next.trace('m_4')]).toEqual(['arrived', 'unsure'])
    model.release()

    const until = Date.now() + 3_600_000
    await next.send('m_5', limitedUntil(until, say('never')))
    const resetsAt = Math.ceil(until / 1000) * 1000
    const spent = { limit: { cause: 'rate-limit', resetsAt }, retrying: false, unbegun: 'm_5' }
    await next.latest('limit').toMatchObject(spent)
    restart()
    await next.latest('limit').toMatchObject(spent)

    await next.send('m_6', failWith(401))
    await expect.poll(() => count(failWith(401))).toBeGreaterThan(2)
    const refused = { limit: { cause: 'login', resetsAt: null }, retrying: true, unbegun: 'm_6' }
    expect(next.all('limit')).toMatchObject([spent, refused])
    expect(next.all('activity').map(({ activity }) => activity)).toEqual(['limited', 'limited'])
    restart()
    await next.latest('limit').toMatchObject(refused)
    // A turn that only retries would otherwise keep the peer from failing over.
    expect(await next.session.unsaved()).toBeNull()
    await next.session.controls.interrupt()
    await next.latest('limit').toMatchObject({ ...refused, retrying: false })

    const unsaved = () => expect.poll(() => next.session.unsaved())
    const idle = () => next.latest('activity').toMatchObject({ activity: 'idle' })
    await next.send('m_7', callTool('multi_agent_v1.spawn_agent', { message: hold('delegated') }))
    await idle()
    expect(next.all('limit').at(-1)).toEqual({ type: 'limit', limit: null })
    await expect.poll(() => model.held).toBe(1)
    await unsaved().toBe('its subagents')
    model.release()
    const cmd = 'until [ -e go ]; do sleep 0.1; done'
    await next.send('m_8', callTool('exec_command', { cmd, yield_time_ms: 250 }))
    await unsaved().toBe('a command in the background')
    writeFileSync(ada.file('go'), '')
    await unsaved().toBeNull()
    await ada.keys('-l', 'half a sentence')
    await unsaved().toBe('the draft in its pane')

    // A new conversation waits for the mail tools, which must not need an engine to start.
    const thread = () => next.all('conversation').at(-1).conversation.id
    const before = thread()
    await ada.keys('C-u', '/clear')
    await expect.poll(() => ada.capture()).toContain('› /clear')
    await ada.keys('Enter')
    await expect.poll(thread).not.toBe(before)
  } finally {
    next.session.close()
  }
})
