import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { freezable } from '../conformance/freezable'
import { promptsWith } from '../harness/heard'
import { expect, test } from '../harness/test'
import { callTool, failWith, hold, limitedUntil, mailTool, say, writeFile } from '../model'
import { claudeSubscription } from '../world/claude-config'
import { addClaude, started } from './fleet'

async function resultOf(sandbox, peer, directive) {
  const before = sandbox.model.toolResults.length
  await peer.tell(directive)
  await expect.poll(() => sandbox.model.toolResults).toHaveLength(before + 1)
  return sandbox.model.toolResults.at(-1)
}

test("the mail tools and attachments need no approval, beside the user's servers and status line", async ({
  sandbox,
}) => {
  const seen = join(sandbox.root, 'status input')
  const statusLine = { type: 'command', command: `cat >'${seen}'; echo "my own line"`, padding: 7 }
  const settings = { statusLine, permissions: { ask: ['mcp__muster__list_peers'] } }
  writeFileSync(join(sandbox.claudeConfigDir, 'settings.json'), JSON.stringify(settings))
  const notes = {
    command: 'node',
    args: [join(import.meta.dirname, '../world/mcp-server.cjs')],
    alwaysLoad: true,
  }
  const servers = ['--', '--mcp-config', JSON.stringify({ mcpServers: { notes } })]
  await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada', servers))
  await ada.shows(/^ {9}my own line/m)

  const peers = { isError: false, text: expect.stringContaining('ada') }
  expect(await resultOf(sandbox, ada, mailTool('list_peers'))).toMatchObject(peers)
  expect(sandbox.model.turns[0].tools).toEqual(
    expect.arrayContaining(['mcp__muster__send_to_peer', 'mcp__notes__note']),
  )
  await expect.poll(() => readFileSync(seen, 'utf8')).toMatch(/"total_cost_usd":0\.\d/)
  const context = { tokens: 1200, window: 1_000_000 }
  await ada.becomes({ usage: { today: { input: 2400, cost: expect.any(Number) }, context } })

  const file = join(sandbox.root, 'report.txt')
  writeFileSync(file, 'attached words')
  const body = 'see @README.md ❤️‍🔥 می‌خواهم\n!touch x\n/clear \\\nzero\u200bwidth\n@READ'
  await sandbox.json(['send', 'ada', '--attach', file], { input: body })
  await expect.poll(() => promptsWith(sandbox, body.replace('\u200b', '&#x200B;'))).toHaveLength(1)
  expect(JSON.stringify(sandbox.model.turns.at(-1).history)).not.toContain('# ada')
  const [, file_path] = /<attachment path="(.*)"/.exec(sandbox.model.userTexts.at(-1))
  expect((await resultOf(sandbox, ada, callTool('Read', { file_path }))).text).toContain('attached')
  await ada.tell(writeFile(`${file_path}.new`, 'not unasked'))
  await sandbox.json(['deny', (await ada.request()).id])
  await ada.becomes({ activity: 'idle' })

  await ada.keys('BTab', 'BTab')
  await ada.shows('plan mode on')
  const note = mailTool('send_to_peer', { personality: 'owner', message: 'from a plan' })
  expect(await resultOf(sandbox, ada, note)).toMatchObject({ isError: false })
  expect(await sandbox.json(['mail'])).toContainEqual(
    expect.objectContaining({ from: 'ada', to: 'owner' }),
  )
})

test('an engine that dies in the middle of a delivery costs neither the message nor the draft', async ({
  sandbox,
}) => {
  const { env, signal } = freezable(sandbox, 'claude')
  const serve = () => sandbox.serve({ env })
  let engine = await serve()
  const ada = await started(addClaude(sandbox, 'ada'))

  signal('SIGSTOP')
  const typed = await ada.send('typed, and not yet read')
  await expect.poll(() => existsSync(join(ada.launchDir, 'typed', typed))).toBe(true)
  await engine.kill()
  engine = await serve()
  signal('SIGCONT')
  await expect.poll(() => ada.message(typed)).toMatchObject({ status: 'delivered' })
  await ada.becomes({ activity: 'idle' })

  await ada.keys('-l', 'half a sentence')
  await ada.shows('half a sentence')
  signal('SIGSTOP')
  await ada.send(say('past the stash'))
  await expect.poll(() => existsSync(join(ada.launchDir, 'leftovers.json'))).toBe(true)
  await engine.kill()
  signal('SIGCONT')
  await serve()
  await ada.shows('past the stash')
  await ada.shows('❯\u00a0half a sentence\n')
  expect(sandbox.model.userTexts).toHaveLength(2)
  expect(promptsWith(sandbox, 'half a sentence')).toEqual([])
})

test('a limit shows while Claude retries and after it gives up, until the model answers', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const ada = await started(addClaude(sandbox, 'ada'))
  await ada.tell(failWith(429))
  const limited = { activity: 'limited', detail: expect.stringMatching(/^Rate limited/) }
  await ada.becomes(limited)
  await engine.kill()
  await sandbox.serve()
  await ada.becomes(limited)
  await ada.do('interrupt')
  await ada.shows(/❯\u00a0? *\n─/)

  await ada.tell(hold('an answer that goes on'))
  await ada.becomes({ activity: 'working' })
  sandbox.model.release()
  await ada.tell(failWith(529))
  await ada.becomes({ activity: 'limited', detail: expect.stringContaining('is overloaded') })
})

test("a subscriber's usage limit has its reset time, and the menu that comes with it is declined", async ({
  sandbox,
}) => {
  await sandbox.serve({ env: claudeSubscription(sandbox.model.url) })
  const ada = await started(addClaude(sandbox, 'ada', ['--display', 'fullscreen']))
  const resetsAt = (Math.ceil(Date.now() / 1000) + 3600) * 1000
  await ada.tell(limitedUntil(resetsAt, say('too soon')))
  await ada.becomes({ activity: 'limited', limit: { cause: 'rate-limit', resetsAt } })
  await expect.poll(() => sandbox.json(['audit'])).toHaveLength(1)
  await ada.shows('manual mode on')
})
