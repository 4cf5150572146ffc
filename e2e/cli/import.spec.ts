import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { IapeerFleet } from '../harness/iapeer'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { bash } from '../model'
import { CliPeer, expectRefusal } from './fleet'

const SECRET = 'hunter2-of-the-shop'

test('an import shows its plan, is bound to it, and leaves iapeer’s files alone', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const run = (...args) => sandbox.muster(['import', 'iapeer', ...args])
  const json = (...args) => sandbox.json(['import', 'iapeer', ...args])
  expectRefusal(await run(), /no iapeer registry at .*peers-profiles\.json/)
  const iapeer = new IapeerFleet(sandbox)
  const launchEnv = `PEER_START_ARGS="--model sonnet --dangerously-skip-permissions"\nSHOP_KEY=${SECRET}`
  iapeer.add('ada', 'claude', { launchEnv })
  iapeer.add('bo', 'codex')
  iapeer.add('kim', 'telegram', { entry: { intelligence: 'natural' } })

  const { revision } = await json('--dry-run')
  iapeer.setLaunchEnv('ada', `${launchEnv}!`)
  expectRefusal(await run('--accept-env', '--revision', revision), /plan has changed/)
  expectRefusal(await run('--yolo', 'kim'), /kim cannot be imported\. It is a person/)
  expect(await sandbox.json(['ls'])).toEqual([])

  const files = iapeer.snapshot()
  const { stdout } = await run('--yolo', 'bo')
  expect(stdout).toContain('+ model: sonnet')
  expect(stdout).toContain('Left out: --dangerously-skip-permissions. It changes permissions')
  expect(stdout).toContain('Imported: ada, bo.')
  expect(stdout).toContain('muster launch-env ada')
  expect(stdout).not.toContain(SECRET)
  expect((await run('--dry-run', '--reveal')).stdout).toContain(`SHOP_KEY=${SECRET}!`)
  expect((await sandbox.muster(['ls'])).stdout).toMatch(/^ada .*launch\.env is not accepted$/m)
  expect(await json()).toMatchObject({ created: [], waiting: ['ada'] })
  expect(await json('--accept-env')).toMatchObject({ created: [], waiting: [] })
  expect(await sandbox.json(['ls'])).toMatchObject([
    { name: 'ada', runtime: 'claude', state: 'asleep', leniency: null, launchEnv: 'accepted' },
    { name: 'bo', runtime: 'codex', leniency: 'yolo', launchEnv: null },
  ])
  expect(iapeer.snapshot()).toEqual(files)
})

test(
  'an imported agent starts with what was accepted, and with nothing else',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const engine = await sandbox.serve()
    const iapeer = new IapeerFleet(sandbox)
    const content = (model, stage) =>
      `PEER_START_ARGS=--model ${model} --permission-mode bypassPermissions\r\nexport STAGE="${stage}"\r\n`
    const launchEnv = Buffer.from(`\ufeff${content('sonnet', 'one')}`, 'utf16le')
    const ada = new CliPeer(sandbox, 'ada', iapeer.add('ada', 'claude', { launchEnv }))
    await sandbox.json(['import', 'iapeer'])
    /** Restarts it, and has it write down its variable, which a gated peer must ask to do. */
    const startsWith = async (file) => {
      await ada.do('restart', '--fresh')
      await ada.tell(bash(`printenv STAGE > ${file}; touch ${file}.done`))
      await sandbox.json(['allow', (await ada.request()).id])
      await expect.poll(() => existsSync(ada.file(`${file}.done`))).toBe(true)
      await ada.becomes({ activity: 'idle' })
      return `${sandbox.model.turns.at(-1).model} ${readFileSync(ada.file(file), 'utf8').trim()}`
    }
    expect(await startsWith('unaccepted')).not.toMatch(/sonnet|one/)

    const { digest } = await ada.do('launch-env')
    await ada.do('launch-env', '--accept', digest)
    iapeer.setLaunchEnv('ada', content('haiku', 'two'))
    await ada.becomes({ launchEnv: 'changed' })
    expectRefusal(await ada.run('launch-env', '--accept', digest), /not as it was shown/)
    expect((await ada.run('launch-env')).stdout).toContain('~ model: sonnet -> haiku')
    await sandbox.json(['import', 'iapeer', '--accept-env'])
    await engine.stop()
    await sandbox.serve()
    expect(await ada.row()).toMatchObject({ launchEnv: 'changed' })
    expect(await startsWith('changed')).toMatch(/sonnet.* one$/)

    await ada.do('launch-env', '--accept', (await ada.do('launch-env')).digest)
    expect(await startsWith('accepted')).toMatch(/haiku.* two$/)

    rmSync(join(ada.cwd, '.iapeer'), { recursive: true })
    await ada.becomes({ launchEnv: 'changed' })
    iapeer.setLaunchEnv('ada', 'not a pair')
    await ada.becomes({ launchEnv: 'unreadable' })
    iapeer.setLaunchEnv('ada', content('haiku', 'two').replaceAll('\r', ''))
    await ada.becomes({ launchEnv: 'accepted' })
  },
)
