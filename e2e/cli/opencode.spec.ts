import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, callTool, say, together, writeFile } from '../model'
import { opencodeConfigFile } from '../world/opencode-config'
import { addPeer, expectRefusal, started } from './fleet'

// What the conformance suite does not cover. OpenCode starts slowly, so scenarios share a launch.

const addOpenCode = (sandbox, flags = [], files = {}) =>
  addPeer(sandbox, 'ada', sandbox.repo('ada', { files }), ['--runtime', 'opencode', ...flags])

const launchFile = (peer, name) => join(peer.launchDir, name)
const lastResult = (sandbox) => expect.poll(() => sandbox.model.toolResults.at(-1)?.text)

/** As the owner does in an attached terminal, which needs no engine. */
async function typeIn(peer, text) {
  await peer.keys('-l', `${text} §`)
  await expect.poll(() => peer.capture()).toContain('§')
  await peer.keys('Enter')
}

test(
  'gated asks whatever the configs allow, and keeps their denials',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const userFile = opencodeConfigFile(sandbox.home)
    const userConfig = JSON.stringify({
      ...JSON.parse(readFileSync(userFile, 'utf8')),
      permission: { bash: { '*': 'allow', 'rm *': 'deny' } },
    })
    writeFileSync(userFile, userConfig)
    const envFile = join(sandbox.root, 'ada.env')
    writeFileSync(
      envFile,
      `OPENCODE_CONFIG_CONTENT='{"model":"scripted/two"}'\nOPENCODE_EXPERIMENTAL_PLAN_MODE=1\n`,
    )
    const engine = await sandbox.serve()
    const ada = await started(
      addOpenCode(sandbox, ['--env-file', envFile], {
        'opencode.json': JSON.stringify({ agent: { build: { permission: { edit: 'allow' } } } }),
        '.opencode/agent/helper.md':
          '---\nmode: subagent\npermission:\n  bash: allow\n---\nYou help.\n',
        'kept.txt': 'kept\n',
        'src/main.txt': 'one\n',
      }),
    )
    const settle = async (directive, card, verdict = 'allow', ...flags) => {
      await ada.tell(directive)
      const request = await ada.request()
      expect(request).toMatchObject(card)
      await sandbox.json([verdict, request.id, ...flags])
      await ada.becomes({ activity: 'idle' })
    }

    await test.step('a command asks, and its shell has no password', async () => {
      const command = 'echo "<$OPENCODE_SERVER_PASSWORD>"'
      await settle(callTool('bash', { command, workdir: 'src', description: 'Look' }), {
        content: command,
        cwd: ada.file('src'),
        details: [`runs in ${ada.file('src')}`],
      })
      await lastResult(sandbox).toContain('<>')
      expect(sandbox.model.turns.at(-1).model).toBe('two')
      const { port, password } = JSON.parse(readFileSync(launchFile(ada, 'channel.json'), 'utf8'))
      expect((await fetch(`http://127.0.0.1:${port}/permission`)).status).toBe(401)
      const { stdout } = await sandbox.run('ps', [
        '-ww',
        '-o',
        'args=',
        '-p',
        sandbox.pids().join(),
      ])
      expect(stdout).toContain(`--port ${port}`)
      expect(stdout).not.toContain(password)
    })

    await test.step('a denied command is not offered, and a bare redirection asks', async () => {
      await ada.tell(bash('rm kept.txt'))
      await lastResult(sandbox).toContain('rule')
      await settle(bash('> kept.txt'), { content: '> kept.txt' }, 'deny')
      expect(readFileSync(ada.file('kept.txt'), 'utf8')).toBe('kept\n')
    })

    await test.step('edits and subagents ask', async () => {
      const edit = { filePath: ada.file('src/main.txt'), oldString: 'one', newString: 'two' }
      const diff = expect.stringMatching(/^--- .*\n-one\n\+two$/s)
      await settle(callTool('edit', edit), { kind: 'edit', content: diff })
      const task = { subagent_type: 'helper', description: 'Help', prompt: bash('touch helped') }
      const { sessionId } = await ada.row()
      await settle(callTool('task', task), { content: 'touch helped', subagent: 'helper' })
      expect(existsSync(ada.file('helped'))).toBe(true)
      expect(await ada.row()).toMatchObject({ sessionId })
    })

    await test.step('a question takes an answer, or a denial', async () => {
      const options = [{ label: 'Red', description: 'Warm' }]
      const question = callTool('question', {
        questions: [{ question: 'Which colour?', header: 'Colour', options }],
      })
      const card = { kind: 'question', summary: 'Which colour?' }
      await settle(question, card, 'allow', '--answer', 'Teal')
      await lastResult(sandbox).toContain('Teal')
      await settle(question, card, 'deny', '--reason', 'choose yourself')
      await lastResult(sandbox).toContain('choose yourself')
    })

    await test.step('a read outside its folder names the file', async () => {
      const card = { tool: 'external_directory', paths: [userFile] }
      await settle(callTool('read', { filePath: userFile }), card)
      await lastResult(sandbox).toContain('enabled_providers')
    })

    await test.step('a plan that is sent back stays a plan', async () => {
      const approved = () =>
        JSON.stringify(sandbox.model.turns.at(-1).history).includes('been approved')
      const planExit = callTool('plan_exit', {})
      await ada.keys('Tab')
      await ada.shows(/Plan ·/)
      await typeIn(ada, planExit)
      const first = await ada.request()
      const file = first.details[0].replace('from ', '')
      await sandbox.json(['deny', first.id, '--reason', 'write it down first'])
      await expect.poll(() => sandbox.model.userTexts.join()).toContain('write it down first')
      await ada.becomes({ activity: 'idle' })
      expect(approved()).toBe(false)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, '# Paint it teal\n')
      await settle(planExit, { kind: 'plan', content: '# Paint it teal\n' })
      expect(approved()).toBe(true)
    })

    await test.step('a denial among several requests still reaches the model', async () => {
      await ada.tell(together(bash('touch first'), writeFile(ada.file('second'), '')))
      await expect.poll(() => ada.requests()).toHaveLength(2)
      const [denied, swept] = await ada.requests()
      await sandbox.json(['deny', denied.id, '--reason', 'neither of them'])
      await expect
        .poll(() => JSON.stringify(sandbox.model.toolResults))
        .toContain('neither of them')
      await ada.becomes({ activity: 'idle' })
      expectRefusal(await sandbox.muster(['allow', swept.id]), /withdrawn/)
    })

    await test.step('an interrupt takes the card and the dialog away', async () => {
      await ada.tell(bash('touch interrupted'))
      await ada.request()
      await ada.shows('Permission required')
      await ada.do('interrupt')
      await expect.poll(() => ada.requests()).toEqual([])
      await expect.poll(() => ada.screen()).not.toContain('Permission required')
      expect(['first', 'second', 'interrupted'].map(ada.file, ada).filter(existsSync)).toEqual([])
    })

    await test.step('it still asks after OpenCode reloads its config', async () => {
      const loadedAt = () => statSync(launchFile(ada, 'notes/listener.json')).mtimeMs
      const before = loadedAt()
      const { pid } = await ada.row()
      await engine.kill()
      process.kill(pid, 'SIGUSR2')
      await expect.poll(loadedAt).not.toBe(before)
      // With no engine to mend it, the edit is refused or asks, by which part of OpenCode loaded first.
      await typeIn(ada, writeFile(ada.file('unasked'), ''))
      const outcome = async () => (await ada.capture()) + JSON.stringify(sandbox.model.toolResults)
      await expect.poll(outcome).toMatch(/No tool can run|Permission required/)
      expect(existsSync(ada.file('unasked'))).toBe(false)
      await sandbox.serve()
      await ada.becomes({ activity: expect.stringMatching(/idle|needs-you/) })
      await ada.do('interrupt')
      await settle(writeFile(ada.file('reloaded'), 'a\n'), { kind: 'edit' })
    })

    expect(readFileSync(userFile, 'utf8')).toBe(userConfig)
  },
)

test('it follows the pane, and outlasts a channel that fails', IN_LONG_RUN, async ({ sandbox }) => {
  let engine = await sandbox.serve()
  const ada = await started(addOpenCode(sandbox))
  await ada.tell(say('the first session'))
  await ada.shows('the first session')
  const first = (await ada.row()).sessionId

  await test.step('"Allow always" in the pane is recorded, and marks the peer', async () => {
    await ada.tell(bash('touch always'))
    const { id } = await ada.request()
    await ada.shows('Permission required')
    await ada.keys('Right', 'Enter')
    await ada.shows('Confirm')
    await ada.keys('Enter')
    await ada.becomes({ activity: 'idle', leniency: 'allow always' })
    expectRefusal(
      await sandbox.muster(['deny', id]),
      /in the pane, and from then on: bash touch \*/,
    )
  })

  await test.step('a clear keeps a draft', async () => {
    await ada.keys('-l', 'half a sentence')
    await ada.shows('half a sentence')
    await ada.do('clear')
    await ada.tell(say('the second session'))
    await ada.shows('the second session')
    expect(await ada.screen()).toContain('half a sentence')
    await ada.keys('C-u')
  })

  await test.step('a session begun in the pane while no engine runs', async () => {
    await engine.kill()
    await ada.keys('C-x', 'n')
    await expect.poll(() => ada.capture()).toContain('Ask anything')
    await typeIn(ada, 'typed by hand')
    await expect.poll(() => sandbox.model.userTexts).toContain('typed by hand §')
    engine = await sandbox.serve()
    await ada.becomes({ activity: 'idle', sessionId: sandbox.model.turns.at(-1).sessionId })
    expect((await ada.row()).sessionId).not.toBe(first)
  })

  await test.step('mail that waited for the channel goes once it is back', async () => {
    const listener = launchFile(ada, 'notes/listener.json')
    await engine.kill()
    renameSync(listener, `${listener}.aside`)
    engine = await sandbox.serve()
    const id = await ada.send(say('worth the wait'))
    await expect.poll(() => ada.message(id)).toMatchObject({ reason: 'its channel is down' })
    renameSync(`${listener}.aside`, listener)
    await ada.shows('worth the wait')
  })

  await test.step('a channel that fails leaves the pane usable, and says why', async () => {
    await engine.kill()
    const file = launchFile(ada, 'channel.json')
    const channel = JSON.parse(readFileSync(file, 'utf8'))
    writeFileSync(file, JSON.stringify({ ...channel, password: 'stale' }))
    await sandbox.serve()
    const detail = expect.stringContaining('HTTP 401')
    await ada.becomes({ state: 'live', activity: 'unknown', detail })
    await ada.keys('-l', 'still here')
    await ada.shows('still here')
  })
})

test(
  'without the plugin it says why it is unknown, and asks in its pane',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const pure = join(sandbox.root, 'pure-opencode')
    const script = `#!/bin/sh\nexec '${sandbox.env.MUSTER_OPENCODE_BIN}' --pure "$@"\n`
    writeFileSync(pure, script, { mode: 0o755 })
    await sandbox.serve({ env: { MUSTER_OPENCODE_BIN: pure } })
    const ada = await started(addOpenCode(sandbox))
    expect(await ada.row()).toMatchObject({
      state: 'live',
      activity: 'unknown',
      detail: expect.stringContaining('plugin'),
    })
    await typeIn(ada, bash('touch unasked'))
    await ada.shows('Permission required')
    expect(existsSync(ada.file('unasked'))).toBe(false)
  },
)
