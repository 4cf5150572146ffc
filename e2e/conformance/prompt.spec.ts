import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { addCommand, addPeer, expectRefusal, started } from '../cli/fleet'
import { IN_LONG_RUN, inLongRunIf, LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { callTool, hold, say, sequence } from '../model'
import { codexConfigFile } from '../world/codex-config'
import { put } from '../world/repository'
import { RUNTIMES } from './runtimes'

/** All that a runtime, a shell or the scripted model might act on, and more than an argument can hold. */
const AWKWARD = [
  '{file:./README.md} {env:HOME} @README.md $HOME $& $(touch ran) `touch ran`',
  `""" ''' \\n \\u0041 \t é 漢 🦉 ${say('a directive')}`,
  'One of very many lines.\n'.repeat(12_000),
].join('\n')

const INSTRUCTION_FILES = [
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  '.claude/rules/deep/rule.md',
  'AGENTS.md',
  'AGENTS.override.md',
  '.claude/AGENTS.md',
  'CONTEXT.md',
]

const setRules = (sandbox, text) => put(join(sandbox.home, '.iapeer', 'rules.md'), text)
const marked = (path) => put(path, `own-file(${path})\n`)
const setMode = ({ sandbox, id }, promptMode) =>
  callEngine(sandbox, 'peer.update', { peer: id, changes: { promptMode } })
const count = (text, part) => text.split(part).length - 1

const agent = (sandbox, runtime, flags = [], cwd = sandbox.repo('shop'), name = 'ada') =>
  addPeer(sandbox, name, cwd, ['--runtime', runtime, '--trust', ...flags])

/** Has one exchange, and gives the request that the model got. */
async function ask(peer, reply, script = say(reply)) {
  await peer.tell(script)
  await peer.shows(reply)
  await peer.becomes({ activity: 'idle' })
  return peer.sandbox.model.turns.at(-1)
}

/** The same, and the request must hold the bytes of the launch's prompt, once. */
async function askWithPrompt(peer, reply, script) {
  const request = await ask(peer, reply, script)
  expect(count(request.system, (await peer.do('prompt', '--launched')).text)).toBe(1)
  return request
}

async function expectOwnFilesIn(request, { sandbox, id }) {
  const { native } = await callEngine(sandbox, 'prompt.open', { peer: id })
  const listed = native.map(({ path }) => path).filter((path) => path.includes(sandbox.root))
  const sent = [...JSON.stringify(request).matchAll(/own-file\((.*?)\)/g)].map(([, path]) => path)
  expect(sent).not.toEqual([])
  expect(listed.sort()).toEqual(sent.sort())
}

async function clearInPane(peer) {
  const { sessionId } = await peer.row()
  await peer.keys('-l', '/clear')
  await peer.shows('/clear')
  await peer.keys('Enter')
  // OpenCode has no new session until a prompt is typed.
  await expect.poll(() => peer.screen()).not.toContain('[script:')
  await peer.keys('-l', 'typed by hand')
  await peer.shows('typed by hand')
  await expect(async () => {
    await peer.keys('Enter')
    await expect.poll(() => peer.screen(), { timeout: 2000 }).toContain('OK.')
  }).toPass()
  await expect.poll(async () => (await peer.row()).sessionId).not.toBe(sessionId)
}

for (const [runtime, { ownPrompt }] of Object.entries(RUNTIMES)) {
  test(
    `${runtime} gets the exact prompt, and a reload spares a draft and brings the new one`,
    inLongRunIf(runtime === 'opencode'),
    async ({ sandbox }) => {
      await sandbox.serve()
      const repo = sandbox.repo('shop', { trusted: true })
      const cwd = join(repo, 'api')
      const folders = [dirname(repo), repo, cwd]
      for (const folder of folders) for (const name of INSTRUCTION_FILES) marked(join(folder, name))
      for (const name of ['.claude/CLAUDE.md', '.codex/AGENTS.md']) marked(join(sandbox.home, name))
      put(join(cwd, '.claude/rules/some.md'), '---\npaths: ["src/**"]\n---\nown-file(on demand)')
      put(join(cwd, 'CLAUDE.md'), `own-file(${cwd}/CLAUDE.md) @CONTEXT.md \`a @AGENTS.md b\``)
      setRules(sandbox, `The first rule.\n${AWKWARD}`)
      const ada = await started(agent(sandbox, runtime, [], cwd))
      const { pid, sessionId } = await ada.row()
      const first = (await ada.do('prompt')).text
      expect(
        execFileSync('ps', ['-ww', '-p', sandbox.pids().join()], { encoding: 'utf8' }),
      ).not.toContain('first rule')

      setRules(sandbox, 'The second rule.')
      const fresh = await ask(ada, 'worth keeping')
      expect(count(fresh.system, first)).toBe(1)
      expect(fresh.system).toMatch(ownPrompt)
      expect(fresh.system).not.toContain('The second rule.')
      expect(existsSync(ada.file('ran'))).toBe(false)
      await expectOwnFilesIn(fresh, ada)

      await ada.keys('-l', 'half a sentence')
      await ada.shows('half a sentence')
      await setMode(ada, 'replace')
      await ada.do('reload')
      await ada.becomes({ pid, prompt: { reloadWaitsFor: 'the draft in its pane' } })
      // Without the files that take precedence, each runtime falls back on others.
      const preferred = runtime === 'claude' ? /CLAUDE/ : /^AGENTS.override|^AGENTS.md/
      for (const name of INSTRUCTION_FILES.filter((name) => preferred.test(name))) {
        for (const folder of folders) rmSync(join(folder, name))
      }
      await ada.keys('C-u')
      await expect
        .poll(() => ada.row(), { timeout: 90_000 })
        .toMatchObject({
          sessionId,
          activity: 'idle',
          prompt: { drifted: false, reloadWaitsFor: null },
        })
      const resumed = await askWithPrompt(ada, 'reloaded')
      expect(JSON.stringify(resumed.history)).toContain('worth keeping')
      const [, afterFirst = resumed.system] = resumed.system.split(first)
      expect(afterFirst).toContain('The second rule.')
      if (afterFirst !== resumed.system) expect(afterFirst).toContain('supersedes every earlier')

      for (const control of ['compact', 'clear']) {
        await ada.do(control)
        const request = await askWithPrompt(ada, `after ${control}`)
        expect(request.system).not.toContain('The first rule.')
        expect(request.system).not.toMatch(ownPrompt)
        if (control === 'clear') await expectOwnFilesIn(request, ada)
      }
    },
  )

  const modes = LONG ? ['append', 'replace'] : []
  for (const mode of modes) {
    test(`${runtime} in ${mode} mode: adopted, compacted, and cleared in the pane`, async ({
      sandbox,
    }) => {
      await sandbox.serve()
      setRules(sandbox, 'The first rule.')
      const other = modes.find((candidate) => candidate !== mode)
      const bo = await started(agent(sandbox, runtime, ['--prompt-mode', other], undefined, 'bo'))
      await askWithPrompt(bo, 'worth keeping')
      const { sessionId } = await bo.row()
      await bo.do('stop')
      await bo.do('rm')

      setRules(sandbox, AWKWARD)
      const flags = ['--prompt-mode', mode, '--resume', sessionId]
      const ada = await started(agent(sandbox, runtime, flags, bo.cwd))
      const adopted = await askWithPrompt(ada, 'adopted')
      expect(JSON.stringify(adopted.history)).toContain('worth keeping')
      await ada.do('compact')
      const compacted = await askWithPrompt(ada, 'compacted')
      await clearInPane(ada)
      const cleared = sandbox.model.turns.at(-1)
      expect(count(cleared.system, (await ada.do('prompt')).text)).toBe(1)
      for (const { system } of [compacted, cleared]) {
        expect(ownPrompt.test(system)).toBe(mode === 'append')
        expect(system).not.toContain('The first rule.')
      }
    })
  }
}

test(
  'codex is told only what its conversation lacks, and gets its own prompt back',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const config = readFileSync(codexConfigFile(sandbox.home), 'utf8')
    put(codexConfigFile(sandbox.home), `developer_instructions = "My own words."\n${config}`)
    await sandbox.serve()
    setRules(sandbox, 'The only rule.')
    const ada = await started(agent(sandbox, 'codex', ['--prompt-mode', 'replace']))
    expect((await askWithPrompt(ada, 'begun')).system).not.toMatch(RUNTIMES.codex.ownPrompt)

    await setMode(ada, 'append')
    await ada.do('restart')
    const { system } = await askWithPrompt(ada, 'unchanged')
    expect(system).toMatch(RUNTIMES.codex.ownPrompt)
    expect(system).toContain('My own words.')

    await addCommand(sandbox, 'bo', 'true')
    await ada.do('restart')
    const updated = (await ask(ada, 'one more peer')).system
    const parts = ['The only rule.', '\n- bo\n', 'You are Codex']
    expect(parts.map((part) => count(updated, part))).toEqual([1, 1, 1])

    await ada.do('stop')
    put(codexConfigFile(sandbox.home), config.replace('[features]', '[features]\nhooks = false'))
    expectRefusal(await ada.run('start'), /turns hooks off/)
  },
)

test('codex has the prompt again after it compacts in the middle of a turn', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await started(
    agent(sandbox, 'codex', ['--', '-c', 'model_auto_compact_token_limit=1000']),
  )
  const script = sequence(callTool('exec_command', { cmd: 'true' }), say('carried on'))
  await ada.tell(script)
  await expect.poll(() => sandbox.model.turns.length).toBeGreaterThan(1)
  expect(sandbox.model.requests[1].purpose).toBe('summary')
  expect(count(sandbox.model.turns[1].system, (await ada.do('prompt')).text)).toBe(1)
})

const WAITS = 'touch began; while [ ! -e done ]; do sleep 0.2; done'
const IN_BACKGROUND = {
  claude: callTool('Bash', { command: WAITS, run_in_background: true }),
  codex: callTool('exec_command', { cmd: WAITS, yield_time_ms: 250 }),
}

for (const [runtime, script] of Object.entries(IN_BACKGROUND)) {
  test(
    `a reload waits for a command that ${runtime} left in the background`,
    inLongRunIf(runtime !== 'claude'),
    async ({ sandbox }) => {
      await sandbox.serve()
      const ada = await started(agent(sandbox, runtime))
      const { pid } = await ada.row()
      await ada.tell(script)
      if (runtime === 'claude') await sandbox.json(['allow', (await ada.request()).id])
      await ada.shows('Done.')
      await ada.do('reload')
      await ada.becomes({ pid, prompt: { reloadWaitsFor: 'a command in the background' } })
      put(ada.file('done'), '')
      await ada.becomes({ activity: 'idle', prompt: { reloadWaitsFor: null } })
      expect((await ada.row()).pid).not.toBe(pid)
    },
  )
}

test("a reload waits for codex's subagent", IN_LONG_RUN, async ({ sandbox }) => {
  await sandbox.serve()
  const ada = await started(agent(sandbox, 'codex', ['--model', RUNTIMES.codex.flag]))
  const { pid } = await ada.row()
  await ada.tell(callTool('multi_agent_v1.spawn_agent', { message: hold('at work') }))
  await expect.poll(() => sandbox.model.held).toBe(1)
  await ada.do('reload')
  await ada.becomes({ pid, prompt: { reloadWaitsFor: 'its subagents' } })
  sandbox.model.release()
  await ada.becomes({ activity: 'idle', prompt: { reloadWaitsFor: null } })
  expect((await ada.row()).pid).not.toBe(pid)
})
