import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inLongRunIf } from '../harness/size'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'

const EXTRA = {
  claude: ['--name', 'a b'],
  codex: ['-c', 'model_verbosity="low"'],
  opencode: ['--log-level', 'WARN'],
  command: ['sleep', '600'],
}

/** A masked or unmade value stands for any. */
const like = (shown) =>
  expect.stringMatching(
    new RegExp(
      `^${shown.replace(/[^\w<>•]/g, '\\$&').replace(/<(session|port|mark)>|•+/g, '.*')}$`,
      's',
    ),
  )

const fields = (pid, file) => readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0').slice(0, -1)

for (const [runtime, args] of Object.entries(EXTRA)) {
  test(
    `${runtime}: the preflight shows the argv and environment that then run, without secrets`,
    inLongRunIf(runtime === 'opencode'),
    async ({ sandbox }) => {
      await sandbox.serve()
      const envFile = join(sandbox.root, 'vars')
      const inline = { provider: { other: { options: { apiKey: 'hunter2-inline' } } } }
      writeFileSync(
        envFile,
        `UNTELLING=hunter2-file\nOPENCODE_CONFIG_CONTENT='${JSON.stringify(inline)}'\n`,
      )
      const trust = { folder: true, mcp: false, imports: false }
      const setup =
        runtime === 'command'
          ? {}
          : { delegation: 'tiers', review: { effort: 'deep', family: 'other' } }
      const params = {
        name: 'api',
        runtime,
        cwd: sandbox.repo('api'),
        trust,
        envFile,
        args,
        ...setup,
      }
      const shown = await callEngine(sandbox, 'peer.preflight', params)
      expect(JSON.stringify(shown)).not.toMatch(/hunter2|needs-no-key/)
      expect(readdirSync(sandbox.musterHome)).not.toContain('peers')

      const peer = await callEngine(sandbox, 'peer.add', { ...params, id: shown.id })
      const { pid } = (await callEngine(sandbox, 'peer.start', { peer: peer.id })).status
      const env = Object.fromEntries(fields(pid, 'environ').map((pair) => pair.split(/=(.*)/s, 2)))
      expect(env.UNTELLING).toBe('hunter2-file')
      expect(JSON.stringify(shown)).not.toContain(env.MUSTER_PEER_TOKEN)
      expect(fields(pid, 'cmdline')).toEqual(shown.argv.map(like))
      // The shell that becomes the program sets these.
      const { PWD, SHLVL: _level, _: _last, ...given } = env
      expect(PWD).toBe(shown.cwd)
      expect(given).toEqual(
        Object.fromEntries(Object.entries(shown.env).map(([name, value]) => [name, like(value)])),
      )
      expect(shown.services).toHaveLength(runtime === 'codex' ? 1 : 0)
      for (const { name, argv } of shown.services) {
        const pidFile = join(sandbox.musterHome, 'peers', peer.id, 'launch', `${name}.pid`)
        expect(fields(Number(readFileSync(pidFile, 'utf8')), 'cmdline')).toEqual(argv)
      }
    },
  )
}
