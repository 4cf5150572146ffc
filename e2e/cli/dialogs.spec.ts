import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash, say, sequence } from '../model'
import { addClaude, addPeer, expectRefusal, started } from './fleet'

/** Its one request, once that is this dialog. */
async function dialog(peer, summary) {
  await expect.poll(() => peer.requests()).toMatchObject([{ kind: 'dialog', summary }])
  return (await peer.requests())[0]
}

const choose = ({ sandbox }, { id }, option) => sandbox.json(['choose', id, option])

/** Every request that it has had, and who decided it. */
async function deciders({ sandbox, name }) {
  const audit = await sandbox.json(['audit', '--peer', name])
  return audit.map(({ summary, by }) => [summary, by?.type])
}

const fenced = (...rows) => `\`\`\`\n${rows.join('\n')}\n\`\`\``

test("a yolo peer's boot dialogs go to the owner, and its upsell does not", async ({
  sandbox: host,
}) => {
  const sandbox = host.unprivileged()
  const engine = await sandbox.serve()
  const [outside, envFile] = ['outside.md', 'peer.env'].map((name) => join(sandbox.root, name))
  writeFileSync(outside, 'Words from outside.\n')
  writeFileSync(envFile, 'CLAUDE_CODE_FORCE_FULLSCREEN_UPSELL=1\n')
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { demo: { command: 'touch', args: ['mcp-ran'] } } }),
    'CLAUDE.md': `@${outside}\n`,
  }
  const ada = await addClaude(sandbox, 'ada', ['--approval', 'yolo', '--env-file', envFile], {
    files,
  })
  expectRefusal(await ada.run('start'), /waits at "Trust this folder\?"/)

  const trust = await dialog(ada, 'Trust this folder?')
  expect(trust.options).toEqual(['No, exit', 'Yes, I trust this folder'])
  expect(trust.content).toContain(ada.cwd)
  expectRefusal(await sandbox.muster(['allow', trust.id]), /is a dialog/)
  await engine.kill()
  await sandbox.serve()
  await choose(ada, trust, 'Yes, I trust this folder')

  const mcp = await dialog(ada, 'New MCP server found in this project: demo')
  // A card comes before Claude takes keys, so an arrow shows when it does.
  await expect(async () => {
    await ada.keys('Up')
    expect(await ada.screen()).toMatch(/❯ Use this/)
  }).toPass()
  await ada.keys('Escape')
  await ada.shows('Allow external')
  expectRefusal(await sandbox.muster(['choose', mcp.id, 'Use this MCP server']), /Too late/)

  await sandbox.json(['deny', (await dialog(ada, 'Allow external CLAUDE.md file imports?')).id])
  await ada.tell(say('through'))
  await ada.shows('through')
  expect(JSON.stringify(sandbox.model.turns.at(-1))).not.toContain('Words from outside.')
  expect(existsSync(ada.file('mcp-ran'))).toBe(false)
  expect(await ada.tmux('display', '-p', '-t', '=peer:', '#{alternate_on}')).toBe('0')
  expect(await deciders(ada)).toEqual([
    ['Trust this folder?', 'owner'],
    [mcp.summary, undefined],
    ['Allow external CLAUDE.md file imports?', 'owner'],
    ['Try the new fullscreen renderer?', 'upsell-filter'],
  ])
})

test(
  'in a conversation, only a dialog that no hook reports gets a card',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    await sandbox.serve()
    const quote = [
      '─'.repeat(60),
      ' Try the new fullscreen renderer?',
      '',
      ' ❯ 1. Yes, try it',
      '   2. Not now',
      '',
      ' enter to confirm · esc to cancel',
    ]
    const [parrot, asker, ada] = await Promise.all(
      ['parrot', 'asker', 'ada'].map((name) => started(addClaude(sandbox, name))),
    )
    writeFileSync(parrot.file('quote'), [quote[1], quote[3], quote[4]].join('\n'))
    await parrot.tell(sequence(bash('cat quote'), say(fenced(...quote))))
    await parrot.shows(/Try the new.*\n[\s\S]*esc to cancel/)
    expect(sandbox.model.toolResults.at(-1).text).toContain('Yes, try it')
    await asker.tell(bash('touch asked'))
    await asker.shows('Do you want to proceed?')

    // Against a gateway, auto mode stops at a dialog that has keys in place of a list.
    for (const mode of ['accept edits on', 'plan mode on', 'auto mode on']) {
      await ada.keys('BTab')
      await ada.shows(mode)
    }
    await ada.tell(bash('python3 -c 1; touch made'))
    const gateway = await dialog(ada, "Auto mode can't check actions in this session")
    expect(await ada.row()).toMatchObject({ activity: 'needs-you', detail: gateway.summary })
    await choose(ada, gateway, 'stay in auto mode')
    // No hook fires for the prompt that follows either, and its cursor starts on No.
    const prompt = await dialog(ada, 'Bash command')
    expect(prompt.content).toContain('touch made')
    expect(existsSync(ada.file('made'))).toBe(false)
    await choose(ada, prompt, 'Yes')
    await ada.becomes({ activity: 'idle' })
    expect(existsSync(ada.file('made'))).toBe(true)
    // These two screens have been still for longer than that one was.
    expect(await deciders(parrot)).toEqual([])
    expect(await deciders(asker)).toHaveLength(1)
  },
)

test('Codex keeps its model, and with no channel its requests are dialogs', async ({ sandbox }) => {
  const codex = join(sandbox.root, 'codex-without-server')
  const script = `#!/bin/sh\n[ "$1" = app-server ] && exit 2\nexec '${sandbox.env.MUSTER_CODEX_BIN}' "$@"\n`
  writeFileSync(codex, script, { mode: 0o755 })
  await sandbox.serve({ env: { MUSTER_CODEX_BIN: codex } })
  const ada = await addPeer(sandbox, 'ada', sandbox.repo('ada'), [
    '--runtime',
    'codex',
    '--model',
    'gpt-5.5',
  ])
  expectRefusal(await ada.run('start'), /waits at "Trust this folder\?"/)
  await choose(ada, await dialog(ada, 'Trust this folder?'), 'Trust and continue')
  await ada.shows(/GPT-5\.5 \w+ · /)

  const enter = async (prompt) => {
    await ada.tmux('set-buffer', prompt, ';', 'paste-buffer', '-p', '-t', '=peer:')
    await ada.keys('Enter')
  }
  await enter(say(fenced('Quoted?', '', '› 1. Yes', '  2. No', '', 'enter confirm · esc back')))
  await ada.shows('Quoted?')
  const ask = async () => {
    await enter(bash('echo ran >>log'))
    return dialog(ada, 'Would you like to run the following command?')
  }
  await choose(ada, await ask(), 'Yes, proceed (y)')
  await ada.shows('Done.')
  const again = await ask()
  await choose(ada, again, again.options.at(-1))
  await ada.shows(/interrupted|canceled/)
  expect(readFileSync(ada.file('log'), 'utf8')).toBe('ran\n')
  expect(sandbox.model.turns.at(-1).model).toBe('gpt-5.5')
  expect(await deciders(ada)).toEqual([
    ['Trust this folder?', 'owner'],
    [expect.stringMatching(/^Meet GPT/), 'upsell-filter'],
    [again.summary, 'owner'],
    [again.summary, 'owner'],
  ])
})

test("with no channel, OpenCode's row of buttons is a dialog", IN_LONG_RUN, async ({ sandbox }) => {
  const engine = await sandbox.serve()
  const ada = await started(addPeer(sandbox, 'ada', sandbox.repo('ada'), ['--runtime', 'opencode']))
  await ada.tell(bash('touch made'))
  await ada.shows('Permission required')
  await engine.stop()
  rmSync(join(ada.launchDir, 'channel.json'))
  await sandbox.serve()
  await choose(ada, await dialog(ada, 'Permission required'), 'Allow always')
  await choose(ada, await dialog(ada, 'Always allow'), 'Confirm')
  await expect.poll(() => existsSync(ada.file('made'))).toBe(true)
})
