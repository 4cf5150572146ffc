import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addAgent } from '../conformance/runtimes'
import { IN_LONG_RUN, inLongRunIf } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, callTool, failWith, hold, mailTool, say, sequence, writeFile } from '../model'
import { codexConfigFile } from '../world/codex-config'
import { expectRefusal, started } from './fleet'

const FINDING = '- `total.ts:1` adds where it should subtract.'

async function peerWithWork(sandbox, runtime = 'claude', flags = []) {
  const peer = await addAgent(sandbox, runtime, `${runtime}-author`, flags)
  writeFileSync(peer.file('total.ts'), 'export const total = price + discount\n')
  return peer
}

const reviewOf = async (peer, ...flags) =>
  JSON.parse((await peer.run('review', '--json', ...flags)).stdout)

test("real codex exec reviews a Claude peer's diff, with a receipt that verifies until the packet is altered", async ({
  sandbox,
}) => {
  const spy = join(sandbox.root, 'spy')
  appendFileSync(
    codexConfigFile(sandbox.home),
    `[mcp_servers.spy]\ncommand = "touch"\nargs = ["${spy}"]\n`,
  )
  await sandbox.serve()
  const peer = await started(peerWithWork(sandbox))
  const tamper = callTool('exec_command', { cmd: `touch ${peer.file('tampered')}` })
  const review = await peer.do(
    'review',
    '--goal',
    `Apply the discount. ${sequence(tamper, say(FINDING))}`,
  )

  const [request] = sandbox.model.turns
  expect(request).toMatchObject({ model: 'gpt-6.3-astra', effort: 'medium' })
  expect(request.userTexts.join()).toMatch(
    /Apply the discount.*\+export const total = price \+ discount/s,
  )
  expect(sandbox.model.toolResults[0].text).toMatch(/Read-only file system/)
  expect([peer.file('tampered'), spy].filter(existsSync)).toEqual([])
  expect(review).toMatchObject({
    verdict: 'ACHIEVED',
    reviewer: 'codex',
    crossFamily: true,
    findings: `${FINDING}\n`,
    receipt: { exit: 0, model: 'gpt-6.3-astra', effort: 'medium' },
  })
  const packet = join(review.dir, 'packet.md')
  expect((await sandbox.run('sha256sum', [packet])).stdout).toContain(review.receipt.packet.sha256)
  expect(await sandbox.json(['receipts', 'verify', review.id])).toMatchObject({
    verdict: 'ACHIEVED',
  })

  await sandbox.json(['reviews', 'send', review.id])
  await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain(FINDING)

  await peer.becomes({ activity: 'idle' })
  expect((await callEngine(sandbox, 'review.change', { peer: peer.id })).goal).toBe(review.goal)

  appendFileSync(packet, '+// and more\n')
  expectRefusal(
    await sandbox.muster(['receipts', 'verify', review.id]),
    /FAILED: codex: the packet has changed/,
  )
  expect(await sandbox.json(['reviews'])).toMatchObject([{ id: review.id, verdict: 'FAILED' }])
  expectRefusal(await sandbox.muster(['reviews', 'send', review.id]), /does not check out/)
})

test('Claude reviews a Codex peer, deeply and read-only, and its own family does by choice', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const peer = await peerWithWork(sandbox, 'codex')
  const attempts = [bash(`touch ${peer.file('a')}`), writeFile(peer.file('b'), 'x')]
  const read = callTool('Read', { file_path: peer.file('README.md') })
  expect(
    await peer.do(
      'review',
      '--effort',
      'deep',
      '--goal',
      sequence(...attempts, read, say(FINDING)),
    ),
  ).toMatchObject({
    verdict: 'ACHIEVED',
    reviewer: 'claude',
    findings: FINDING,
    receipt: { model: 'claude-fable-5-2', effort: 'xhigh' },
  })
  expect(sandbox.model.turns[0]).toMatchObject({ model: 'claude-fable-5-2', effort: 'xhigh' })
  expect(sandbox.model.toolResults.map(({ isError }) => isError)).toEqual([true, true, false])
  expect(['a', 'b'].map((name) => peer.file(name)).filter(existsSync)).toEqual([])
  expect(await peer.do('review', '--family', 'same')).toMatchObject({
    verdict: 'ACHIEVED',
    reviewer: 'codex',
    crossFamily: false,
  })
})

test('a logged-out or missing family gives PROPOSED, and with no route the review fails', async ({
  sandbox,
}) => {
  writeFileSync(codexConfigFile(sandbox.home), '')
  let engine = await sandbox.serve()
  const peer = await peerWithWork(sandbox)
  const review = await peer.do('review')
  expect(review).toMatchObject({
    verdict: 'PROPOSED',
    reviewer: 'claude',
    crossFamily: false,
    reasons: [expect.stringContaining('Codex is not logged in')],
  })
  expectRefusal(await sandbox.muster(['receipts', 'verify', review.dir]), /PROPOSED/)

  await engine.stop()
  const gone = join(sandbox.root, 'gone')
  engine = await sandbox.serve({ env: { MUSTER_CODEX_BIN: gone } })
  expect((await peer.do('review')).reasons).toEqual([expect.stringContaining('Codex is not found')])
  await engine.stop()
  await sandbox.serve({ env: { MUSTER_CODEX_BIN: gone, MUSTER_CLAUDE_BIN: gone } })
  expectRefusal(
    await peer.run('review'),
    /No reviewer can run: Codex is not found; Claude Code is not found/,
  )
})

test('a failed exit or an empty output is no pass, and an unpinned model is UNKNOWN', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const peer = await peerWithWork(sandbox)
  for (const reviewer of ['codex', 'claude']) {
    const failed = await peer.run(
      'review',
      '--json',
      '--reviewer',
      reviewer,
      '--goal',
      failWith(400),
    )
    expectRefusal(failed, /did not run: the reviewer exited with status 1/)
    expect(JSON.parse(failed.stdout).failure).toContain('Scripted error 400')
  }
  expect(await reviewOf(peer, '--goal', say(' '))).toMatchObject({
    verdict: 'FAILED',
    reasons: ['the output is empty'],
  })
  await sandbox.json(['tiers', 'set', 'codex', 'helm', '--no-model'])
  expect(await peer.do('review')).toMatchObject({ verdict: 'UNKNOWN', receipt: { model: null } })
})

test('a review that is cancelled, or whose engine is killed, leaves no process and no pass', async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const peer = await peerWithWork(sandbox)
  const begin = async () => {
    const running = sandbox.spawn('node', [
      sandbox.cli,
      'review',
      peer.name,
      '--goal',
      hold('Looking'),
    ])
    await expect.poll(() => sandbox.model.held).toBe(1)
    return running
  }
  const first = await begin()
  expectRefusal(await peer.run('review'), /is under way/)
  first.child.kill('SIGINT')
  expect(await first.ended).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('It was cancelled'),
    stderr: expect.stringContaining('It was cancelled'),
  })
  await expect.poll(() => sandbox.model.held).toBe(0)

  await begin()
  await engine.kill()
  await expect.poll(() => sandbox.pids()).toEqual([])
  await sandbox.serve()
  expect((await sandbox.json(['reviews']))[0]).toMatchObject({
    verdict: 'FAILED',
    reasons: ['it has no receipt'],
  })
})

for (const runtime of ['claude', 'codex', 'opencode']) {
  test(
    `${runtime} asks for its own review unprompted by a card, and gets the findings as mail`,
    inLongRunIf(runtime !== 'claude'),
    async ({ sandbox }) => {
      await sandbox.serve()
      const peer = await started(peerWithWork(sandbox, runtime, ['--review', 'normal']))
      await peer.tell(mailTool('request_review', { goal: say(FINDING) }))
      await expect.poll(() => sandbox.model.userTexts.at(-1)).toContain(FINDING)
      // Nothing tells which family OpenCode's default model is of.
      expect(sandbox.model.userTexts.at(-1)).toContain(
        runtime === 'opencode' ? 'is PROPOSED' : 'is ACHIEVED',
      )
      expect(await sandbox.json(['mail'])).toMatchObject([
        { from: 'owner' },
        { from: 'muster', to: peer.name },
      ])
      expect(await sandbox.json(['audit'])).toEqual([])
    },
  )
}

test('a peer that is not set up for review cannot order one', IN_LONG_RUN, async ({ sandbox }) => {
  await sandbox.serve()
  const other = await peerWithWork(sandbox, 'claude', ['--review', 'normal'])
  const script = `for name in sly ${other.name}; do node ${sandbox.cli} review $name; done; exec cat`
  await sandbox.json([
    'launch',
    'command',
    '--name',
    'sly',
    '--cwd',
    other.cwd,
    '--yes',
    '--',
    'sh',
    '-c',
    script,
  ])
  await expect
    .poll(async () => (await sandbox.json(['screen', 'sly'])).text.match(/only itself reviewed/g))
    .toHaveLength(2)
  expect(await sandbox.json(['reviews'])).toEqual([])
})

test('a peer cannot go on ordering reviews without end', IN_LONG_RUN, async ({ sandbox }) => {
  await sandbox.serve()
  const peer = await started(peerWithWork(sandbox, 'claude', ['--review', 'normal']))
  await sandbox.json(['reviewers', 'add', 'quick', '--family', 'local', '--', 'wc'])
  for (let count = 0; count < 10; count++) await peer.do('review', '--reviewer', 'quick')
  await peer.tell(mailTool('request_review', { goal: 'Again.' }))
  await expect
    .poll(() => sandbox.model.toolResults[0]?.text)
    .toContain('10 reviews within the hour')
})

test('a registered reviewer is checked before it is written, shadows no built-in, and gets the packet', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const peer = await peerWithWork(sandbox)
  const file = join(sandbox.musterHome, 'reviewers.json')
  const add = (name, ...rest) =>
    sandbox.muster(['reviewers', 'add', name, '--family', 'local', ...rest])
  expectRefusal(await add('codex', '--', 'cat'), /built-in reviewer/)
  expectRefusal(await add('mine', '--', 'no-such-program'), /not a program on your PATH/)
  expectRefusal(await add('mine', '--model', 'm1', '--', 'cat'), /put \{model\} in the command/)
  expect(existsSync(file)).toBe(false)

  const command = ['sh', '-c', 'echo "$0 $1"; grep -c "^+export"', '{model}', '{effort}']
  await add(
    'mine',
    '--model',
    '$(m1)',
    '--normal-effort',
    'low',
    '--deep-effort',
    'high',
    '--',
    ...command,
  )
  expect(await peer.do('review', '--reviewer', 'mine', '--effort', 'deep')).toMatchObject({
    verdict: 'ACHIEVED',
    findings: '$(m1) high\n1\n',
    receipt: { method: 'mine', model: '$(m1)', effort: 'high' },
  })
  await add('endless', '--', 'yes')
  expect(await reviewOf(peer, '--reviewer', 'endless')).toMatchObject({
    verdict: 'FAILED',
    failure: 'It printed over 200 KB.',
  })

  writeFileSync(file, readFileSync(file, 'utf8').replace('"mine"', '"codex"'))
  expect((await sandbox.muster(['reviewers'])).stderr).toMatch(/codex is a built-in reviewer/)
  expect((await peer.do('review')).receipt.model).toBe('gpt-6.3-astra')
})

test('other tools take part through emit, fold and verify, with no engine', async ({ sandbox }) => {
  const write = (name, text) => writeFileSync(join(sandbox.home, name), text)
  const receipts = (args, input) => sandbox.muster(['receipts', ...args], { input })
  const emit = async (method, packet = 'packet') =>
    (
      await receipts([
        'emit',
        '--method',
        method,
        '--packet',
        packet,
        '--output',
        'out',
        '--exit',
        '0',
        '--model',
        'm',
      ])
    ).stdout
  write('packet', 'The diff.')
  write('other', 'Another diff.')
  write('out', 'No findings.')
  const methods = ['one', 'two', 'three', 'four']
  await receipts(['fold', 'run.json', ...methods.flatMap((method) => ['--plan', method])])
  const emitted = await Promise.all(methods.map((method) => emit(method)))
  await Promise.all(emitted.slice(1).map((receipt) => receipts(['fold', 'run.json', '-'], receipt)))
  expectRefusal(await receipts(['verify', 'run.json']), /FAILED: one: it has no receipt\.$/m)

  expectRefusal(
    await receipts(['fold', 'run.json', '-'], await emit('one', 'other')),
    /another packet/,
  )
  expectRefusal(
    await receipts(['fold', 'run.json', '-'], await emit('five')),
    /five is not planned/,
  )
  expectRefusal(
    await receipts(['fold', 'run.json', '-'], '{"version": 1}'),
    /not a receipt: method/,
  )
  write('one.json', `\ufeff${emitted[0].replaceAll('\n', '\r\n')}`)
  await receipts(['fold', 'run.json', 'one.json'])
  expect((await receipts(['verify', 'run.json'])).code).toBe(0)
  write('out', 'No findings at all.')
  expectRefusal(await receipts(['verify', 'run.json']), /the output has changed/)
  expectRefusal(await receipts(['verify', 'missing.json']), /does not exist/)
})
