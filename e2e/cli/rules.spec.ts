import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { RUNTIMES } from '../conformance/runtimes'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, sequence, writeFile } from '../model'
import { addCommand, addPeer, expectRefusal, started } from './fleet'

test(
  'rules allow, deny and hold back the requests of every runtime, after a restart too',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    test.slow()
    const engine = await sandbox.serve()
    const addRule = async (...flags) => (await sandbox.json(['rule', 'add', ...flags]))[0]
    // Outside the peers' folders, where every runtime asks.
    const [notes, elsewhere] = ['notes', 'elsewhere'].map((name) => join(sandbox.root, name))
    for (const folder of [notes, elsewhere]) mkdirSync(folder)
    symlinkSync(elsewhere, join(notes, 'link'))
    const touch = await addRule('--fleet', '--allow-command', 'touch')
    const denial = await addRule('--fleet', '--deny-command', 'touch denied')
    const path = await addRule('--fleet', '--allow-path', `${notes}/**`)
    await engine.kill()
    await sandbox.serve()

    async function scenario(runtime) {
      const flags = ['--runtime', runtime, '--trust']
      const peer = await started(addPeer(sandbox, runtime, sandbox.repo(runtime), flags))
      const note = join(notes, `${runtime}.txt`)
      await peer.tell(
        sequence(
          bash('touch allowed'),
          writeFile(note, 'by a path rule\n'),
          bash('touch first && git init -q second'),
          writeFile(join(notes, 'link', `${runtime}.txt`), 'through a link\n'),
        ),
      )
      const compound = await peer.request()
      expect(compound.content).toContain('touch first && git init -q second')
      expect([peer.file('allowed'), note, peer.file('first')].map(existsSync)).toEqual([
        true,
        true,
        false,
      ])

      const init = await addRule('--peer', runtime, '--session', '--allow-command', 'git init')
      await expect.poll(() => existsSync(peer.file('second'))).toBe(true)
      const linked = await peer.request()
      expect(linked.paths).toEqual([join(notes, 'link', `${runtime}.txt`)])
      if (linked.kind === 'edit') expect(linked.risks).toEqual(['outside-folder'])
      await sandbox.json(['deny', linked.id, '--reason', 'not there'])
      await peer.becomes({ activity: 'idle' })

      await peer.tell(bash('touch sibling; touch denied'))
      const trail = () => sandbox.json(['audit', '--peer', runtime])
      await expect.poll(async () => (await trail()).at(-1).content).toContain('touch denied')
      await peer.becomes({ activity: 'idle' })
      const commands = (await trail()).filter(({ kind }) => kind === 'command')
      expect(commands.map(({ ending, by }) => [ending, ...by.rules.map(({ id }) => id)])).toEqual([
        ['allowed', touch.id],
        ['allowed', touch.id, init.id],
        ['denied', denial.id],
      ])
      expect((await trail()).find(({ kind }) => kind === 'edit').by.rules).toEqual([
        { id: path.id, wording: `allow path ${notes}/**` },
      ])
      expect([peer.file('sibling'), peer.file('denied')].map(existsSync)).toEqual([false, false])
      await expect
        .poll(() => JSON.stringify(sandbox.model.turns.at(-1).history))
        .toContain('A standing rule forbids it (deny command touch denied)')
    }

    for (const runtime of Object.keys(RUNTIMES)) await test.step(runtime, () => scenario(runtime))
    expect(readdirSync(elsewhere)).toEqual([])

    const rules = [
      { effect: 'deny', match: { type: 'command', pattern: 'git init' }, scope: { type: 'fleet' } },
    ]
    const { latest } = await callEngine(sandbox, 'rule.preview', { rules })
    expect(latest.map(({ peerName }) => peerName)).toEqual(Object.keys(RUNTIMES).reverse())
  },
)

test('rules are added whole and once, listed, revoked, and go with their peer', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const ada = await addCommand(sandbox, 'ada', 'sleep 600')
  const add = (...flags) => sandbox.muster(['rule', 'add', ...flags])
  const list = () => sandbox.json(['rule', 'ls'])

  await add('--peer', 'ada', '--allow-command', 'npm  test', '--allow-command', '"npm" test')
  await add('--fleet', '--deny-path', '**/.env', '--deny-tool', 'WebFetch')
  expectRefusal(
    await add('--fleet', '--allow-command', 'ls', '--allow-command', 'ls; rm x'),
    /one command/,
  )
  expectRefusal(await add('--peer', 'ada', '--session', '--allow-tool', 'A'), /no conversation/)
  expect((await add('--allow-command', 'ls')).code).toBe(2)
  const rules = await list()
  expect(rules).toMatchObject([
    { effect: 'allow', type: 'command', pattern: 'npm test', scope: 'peer', peer: 'ada' },
    { effect: 'deny', type: 'path', pattern: '**/.env', scope: 'fleet', peer: null },
    { effect: 'deny', type: 'tool', pattern: 'WebFetch', scope: 'fleet', peer: null },
  ])
  expect((await sandbox.muster(['rule', 'ls'])).stdout).toMatch(/ada +allow command npm test/)

  const [, , twin] = await callEngine(sandbox, 'rule.list', {})
  await expect(callEngine(sandbox, 'rule.update', { id: rules[1].id, rule: twin })).rejects.toThrow(
    /already/,
  )
  await sandbox.json(['rule', 'rm', rules[1].id])
  expectRefusal(await sandbox.muster(['rule', 'rm', rules[1].id]), /no rule/)
  await ada.do('rm')
  expect(await list()).toEqual([rules[2]])
})
