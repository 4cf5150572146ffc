import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CliPeer } from '../cli/fleet'
import { inLongRunIf } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, callTool, sequence, writeFile } from '../model'
import { codexConfigFile } from '../world/codex-config'
import { opencodeConfigFile } from '../world/opencode-config'
import { addAgent } from './runtimes'

/** What each API sees of a tier, and of a runtime left to itself. */
const SENT = {
  claude: {
    own: { model: 'claude-opus-5-6', effort: 'medium' },
    helm: { model: 'claude-opus-5-6', effort: 'high' },
    sweep: { model: 'claude-haiku-5-5', effort: 'low' },
    delegates: /"name":"Agent"/,
    delegate: (name, prompt) =>
      callTool('Agent', {
        description: 'Look',
        prompt,
        subagent_type: name,
        run_in_background: false,
      }),
  },
  codex: {
    own: { model: 'gpt-6.3-astra', effort: 'low' },
    helm: { model: 'gpt-6.3-astra', effort: 'medium' },
    sweep: { model: 'gpt-6-luna', effort: 'low' },
    delegates: /"name":"spawn_agent"/,
    delegate: (name, message) =>
      callTool('collaboration.spawn_agent', {
        task_name: 'look',
        message,
        agent_type: name,
        fork_turns: 'none',
      }),
  },
  opencode: {
    own: { model: 'one', effort: null },
    helm: { model: 'two', effort: null },
    sweep: { model: 'two', effort: null },
    delegates: /"name":"task"/,
    delegate: (name, prompt) =>
      callTool('task', { description: 'Look', prompt, subagent_type: name }),
  },
}

async function serve(sandbox) {
  await sandbox.serve()
  for (const tier of ['helm', 'sweep'])
    await sandbox.json(['tiers', 'set', 'opencode', tier, '--model', 'scripted/two'])
}

async function launch(sandbox, runtime, name, flags) {
  const cwd = sandbox.repo(name)
  const args = ['launch', runtime, '--name', name, '--cwd', cwd, '--trust', '--yes', ...flags]
  return new CliPeer(sandbox, name, cwd, (await sandbox.json(args)).id)
}

/** The first request of the turn that this message begins, once the turn has ended. */
async function turnFor(peer, message) {
  const find = () =>
    peer.sandbox.model.turns.find(({ userTexts }) =>
      userTexts.some((text) => text.includes(message)),
    )
  await peer.tell(message)
  await expect.poll(find).toBeTruthy()
  await peer.becomes({ activity: 'idle' })
  return find()
}

const everything = ({ system, toolText, history }) =>
  [system, toolText, ...history.map(({ text }) => text)].join('\n')

for (const [runtime, sent] of Object.entries(SENT)) {
  const slow = inLongRunIf(runtime === 'opencode')

  test(
    `${runtime}: each preset's model, effort and tools reach the model, also after a resume`,
    inLongRunIf(runtime !== 'claude'),
    async ({ sandbox }) => {
      await serve(sandbox)
      const balanced = await launch(sandbox, runtime, 'balanced', [])
      const first = await turnFor(balanced, 'first of balanced')
      // A peer keeps what it was shown, whatever becomes of the tiers.
      await sandbox.json(['tiers', 'set', runtime, 'helm', '--model', 'scripted/other'])
      await balanced.do('restart')
      const resumed = await turnFor(balanced, 'second of balanced')
      expect(resumed.sessionId).toBe(first.sessionId)
      for (const turn of [first, resumed]) {
        expect(turn).toMatchObject(sent.helm)
        expect(turn.toolText).toMatch(sent.delegates)
        expect(everything(turn)).toMatch(/workhorse\W.*A quick model/s)
        expect(everything(turn)).toContain('call the request_review tool')
      }
      await balanced.do('stop')
      await sandbox.json(['tiers', 'reset', runtime, 'helm'])
      await sandbox.json(['tiers', 'set', 'opencode', 'helm', '--model', 'scripted/two'])

      const solo = await launch(sandbox, runtime, 'solo', ['--preset', 'solo'])
      const alone = await turnFor(solo, 'first of solo')
      expect(alone).toMatchObject(sent.helm)
      expect(alone.toolText).not.toMatch(sent.delegates)
      expect(everything(alone)).not.toMatch(/request_review|A quick model/)
      expect(everything(alone)).toContain('personality: "solo"')
      await solo.do('stop')

      const vanilla = await launch(sandbox, runtime, 'vanilla', ['--preset', 'vanilla'])
      const plain = await turnFor(vanilla, 'first of vanilla')
      expect(plain).toMatchObject(sent.own)
      expect(plain.toolText).toMatch(sent.delegates)
      expect(everything(plain)).not.toMatch(/request_review|A quick model|personality: "/)
      expect((await vanilla.run('prompt')).stdout).toBe('')
      await vanilla.tell(bash('touch asked'))
      expect(await vanilla.request()).toMatchObject({
        content: expect.stringContaining('touch asked'),
      })
      expect(existsSync(vanilla.file('asked'))).toBe(false)
    },
  )

  test(
    `${runtime}: a sweep cannot write or delegate, whatever the user's settings allow`,
    slow,
    async ({ sandbox }) => {
      writeFileSync(
        join(sandbox.claudeConfigDir, 'settings.json'),
        JSON.stringify({ permissions: { allow: ['Bash', 'Write'] } }),
      )
      const codexFile = codexConfigFile(sandbox.home)
      writeFileSync(
        codexFile,
        `sandbox_mode = "danger-full-access"\n${readFileSync(codexFile, 'utf8')}`,
      )
      mkdirSync(join(codexFile, '../rules'))
      writeFileSync(
        join(codexFile, '../rules/default.rules'),
        'prefix_rule(pattern=["touch"], decision="allow")\n',
      )
      const opencode = JSON.parse(readFileSync(opencodeConfigFile(sandbox.home), 'utf8'))
      opencode.agent = { build: { permission: { bash: 'allow', edit: 'allow' } } }
      writeFileSync(opencodeConfigFile(sandbox.home), JSON.stringify(opencode))
      await serve(sandbox)
      const server = {
        command: 'node',
        args: [join(import.meta.dirname, '../world/mcp-server.cjs')],
      }
      const peer = await addAgent(sandbox, runtime, 'sweep-one', ['--tier', 'sweep', '--trust-mcp'])
      writeFileSync(peer.file('.mcp.json'), JSON.stringify({ mcpServers: { theirs: server } }))
      await peer.do('start')
      const attempts = [bash('touch by-command'), writeFile(peer.file('by-edit'), 'x')]
      if (runtime === 'codex') attempts.push(callTool('exec_command', { cmd: 'touch inside' }))
      const turn = await turnFor(peer, sequence(...attempts))
      await expect.poll(() => sandbox.model.toolResults).toHaveLength(attempts.length)

      expect(turn).toMatchObject(sent.sweep)
      expect(turn.toolText).not.toMatch(sent.delegates)
      for (const made of ['by-command', 'by-edit', 'inside'])
        expect(existsSync(peer.file(made))).toBe(false)
      expect(await sandbox.json(['audit'])).toEqual([])
      const own = turn.tools.filter((tool) => !/^(mcp__)?muster_|Placeholder/.test(tool))
      if (runtime === 'claude') expect(own.sort()).toEqual(['Glob', 'Grep', 'Read'])
      for (const verb of runtime === 'codex' ? ['start', 'clear', 'restart'] : []) {
        await peer.do(verb)
        await turnFor(peer, callTool('exec_command', { cmd: `touch after-${verb}` }))
        await expect
          .poll(() => sandbox.model.toolResults.at(-1).text)
          .toMatch(new RegExp(`after-${verb}.*Read-only file system`))
      }
      if (runtime === 'opencode')
        expect(own.filter((tool) => /^(bash|edit|write)$/.test(tool))).toEqual([])
    },
  )

  test(
    `${runtime}: library items reach only the peer that opts in, beside the user's own hooks`,
    slow,
    async ({ sandbox }) => {
      const mark = (name) => join(sandbox.root, name)
      const theirs = {
        hooks: { Stop: [{ hooks: [{ type: 'command', command: `touch ${mark('theirs')}` }] }] },
      }
      const settings = join(sandbox.claudeConfigDir, 'settings.json')
      writeFileSync(settings, JSON.stringify(theirs))
      const configs = [settings, codexConfigFile(sandbox.home), opencodeConfigFile(sandbox.home)]
      const before = configs.map((file) => readFileSync(file, 'utf8'))
      await serve(sandbox)
      const hook = (name, event, ...rest) =>
        sandbox.json([
          'library',
          'hook',
          name,
          '--event',
          event,
          '--command',
          `cat >>'${mark(name)}'`,
          ...rest,
        ])
      await hook('stopped', 'Stop', '--matcher', 'ignored')
      await hook('began', 'SessionStart')
      await hook('ran', 'PostToolUse', '--matcher', 'Bash')
      await hook('unmatched', 'PostToolUse', '--matcher', 'NoSuchTool')
      await hook('unchosen', 'Stop')
      await hook('foreign', runtime === 'codex' ? 'Notification' : 'PreModelRequest')
      const prompt = 'You are the scout. Keep {env:HOME} and "quotes" as they are.'
      await sandbox.json(
        ['library', 'subagent', 'scout', '--description', 'Scouts', '--tier', 'sweep'],
        { input: prompt },
      )

      const items = ['stopped', 'began', 'ran', 'unmatched', 'foreign', 'scout'].flatMap((name) => [
        '--item',
        name,
      ])
      const cwd = sandbox.repo('opted')
      mkdirSync(join(cwd, 'src'))
      const { stdout, stderr } = await sandbox.muster([
        'launch',
        runtime,
        '--cwd',
        cwd,
        '--trust',
        '--yes',
        '--json',
        ...items,
      ])
      expect(stderr).toMatch(
        /has no (Notification|PreModelRequest) event, so the hook foreign does not run/,
      )
      expect(stderr).not.toContain('cat >>')
      const peer = new CliPeer(sandbox, 'opted', cwd, JSON.parse(stdout).id)
      const look = { claude: bash('ls'), codex: callTool('exec_command', { cmd: 'ls' }) }[runtime]
      await peer.tell(sequence(...(look ? [look] : []), sent.delegate('scout', 'Look around.')))

      const scouting = () => sandbox.model.turns.find(({ system }) => system.includes(prompt))
      await expect.poll(scouting).toMatchObject(sent.sweep)
      if (runtime !== 'codex')
        expect(scouting().tools.filter((tool) => /^(bash|edit|write)$/i.test(tool))).toEqual([])
      if (runtime === 'opencode') {
        expect(stderr).toContain('OpenCode has no Stop event')
      } else {
        for (const [name, event] of [
          ['stopped', 'Stop'],
          ['began', 'SessionStart'],
          ['ran', 'PostToolUse'],
        ])
          await expect
            .poll(() => existsSync(mark(name)) && readFileSync(mark(name), 'utf8'))
            .toContain(`"${event}"`)
      }
      if (runtime === 'claude') await expect.poll(() => existsSync(mark('theirs'))).toBe(true)
      await peer.becomes({ activity: 'idle' })
      expect(['unmatched', 'unchosen', 'foreign'].filter((name) => existsSync(mark(name)))).toEqual(
        [],
      )
      expect(configs.map((file) => readFileSync(file, 'utf8'))).toEqual(before)
    },
  )
}
