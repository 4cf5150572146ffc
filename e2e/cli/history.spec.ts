import { readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { totalTokens } from '#shared/usage'
import { inLongRunIf } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { bash, say, sequence } from '../model'
import { addPeer, expectRefusal } from './fleet'

/** The name of the file that holds a session, and whether the runtime says what a request costs. */
const RECORDS = {
  claude: { file: (id) => `${id}.jsonl`, priced: true },
  codex: { file: (id) => `rollout-*${id}.jsonl`, priced: false },
  opencode: { file: () => 'opencode.db', priced: true },
}

const hasSaid = (peer, text) =>
  expect
    .poll(() => peer.do('history'))
    .toContainEqual(expect.objectContaining({ kind: 'reply', text }))

for (const [runtime, { file, priced }] of Object.entries(RECORDS)) {
  test(
    `${runtime}: a conversation is read, searched and resumed, and its usage counted once`,
    inLongRunIf(runtime !== 'claude'),
    async ({ sandbox }) => {
      const engine = await sandbox.serve()
      const api = await addPeer(sandbox, 'api', sandbox.repo('api'), [
        '--runtime',
        runtime,
        '--trust',
      ])
      const days = () => callEngine(sandbox, 'usage.days', { days: 2 })
      const usage = async () => (await callEngine(sandbox, 'peer.list', {}))[0].usage
      await sandbox.json(['rule', 'add', '--fleet', '--allow-command', 'echo'])

      await api.tell(`Fix it. ${sequence(bash('echo roundCents'), say('购物车 is fixed.'))}`)
      // A search reads no transcript, so this is found only if the peer is being followed.
      await expect
        .poll(() => sandbox.json(['search', '购物', 'FIXED']))
        .toMatchObject([{ peer: 'api', kind: 'reply', excerpt: '购物车 is fixed.' }])
      await expect.poll(async () => (await usage())?.context?.tokens).toBeGreaterThan(0)
      await expect.poll(async () => (await usage()).today.cost > 0).toBe(priced)
      await api.becomes({ activity: 'idle' })
      const { sessionId: first } = await api.row()

      await api.do('clear')
      await api.tell(say('Another matter.'))
      await hasSaid(api, 'Another matter.')
      await api.do('sleep')
      expect(await api.do('sessions')).toMatchObject([
        { current: true, entries: 2 },
        { current: false, id: first, runtime, title: expect.stringMatching(/^Fix it/) },
      ])
      expect(await api.do('history', '--session', first)).toMatchObject([
        { kind: 'mail', from: 'owner', text: expect.stringMatching(/^Fix it\. \S+$/) },
        { kind: 'call', text: expect.stringContaining('echo roundCents') },
        { kind: 'result', text: expect.stringContaining('roundCents') },
        { kind: 'reply', text: '购物车 is fixed.' },
      ])

      const [spent, shown] = [await days(), await usage()]
      expect(totalTokens(spent.at(-1))).toBeGreaterThan(0)
      expect(spent.at(-1)).toMatchObject(shown.today)
      await engine.stop()
      const next = await sandbox.serve()
      expect(await usage()).toEqual(shown)

      const record = (await sandbox.run('find', [sandbox.home, '-name', file(first)])).stdout.trim()
      renameSync(record, `${record}.away`)
      expectRefusal(await api.run('resume', first), /transcript is not/)
      expect(await api.run('history', '--session', first, '--limit', '1')).toMatchObject({
        stdout: expect.stringMatching(/^[\d :-]+api\n {2}购物车 is fixed\.\n$/),
        stderr: expect.stringContaining("This is Muster's copy."),
      })
      renameSync(`${record}.away`, record)

      expect(await api.do('resume', first)).toEqual({ name: 'api', sessionId: first })
      expect(await days()).toEqual(spent)
      await api.tell(say('Back again.'))
      await hasSaid(api, 'Back again.')
      expect(
        JSON.stringify(sandbox.model.turns.findLast((turn) => turn.tools.length > 0)),
      ).toContain('购物车 is fixed.')

      await next.stop()
      writeFileSync(join(sandbox.musterHome, 'history.db'), 'not a database '.repeat(500))
      await sandbox.serve()
      await hasSaid(api, 'Back again.')
      expect(readdirSync(sandbox.musterHome).join()).toContain('history.db.damaged-')

      await api.do('rm')
      expect(await sandbox.json(['search', 'fixed'])).toEqual([])
      expect((await days()).at(-1)).toMatchObject({ name: 'api' })
    },
  )
}
