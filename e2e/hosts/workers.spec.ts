import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { LEASE_MS } from '../../electron/engine/jobs/lease'
import { expectRefusal, isAlive, started } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { mailTool } from '../model'
import { signal, untilEnded } from '../world/processes'
import { addHost, initRelay, untilOnRelay } from './machines'

async function withRelay(sandbox) {
  await sandbox.serve()
  const box = await addHost(sandbox, 'box')
  const runRelay = await initRelay(sandbox)
  const relay = await runRelay()
  await Promise.all([untilOnRelay(sandbox), untilOnRelay(box.sandbox)])
  const workdir = box.sandbox.repo('bench')
  const serve = async (name, ...flags) => {
    const worker = box.sandbox.spawn(box.cli, [
      'worker',
      'serve',
      '--name',
      name,
      '--workdir',
      workdir,
      ...flags,
    ])
    await expect.poll(() => worker.output.stdout).toContain(`${name} serves`)
    return worker
  }
  return { box, serve, relay, runRelay, file: (name) => join(workdir, name) }
}

const until = (name) => `until [ -e ${name} ]; do sleep 0.1; done`

test('a worker streams a command, reads and writes, and stays in its folder', async ({
  sandbox,
}) => {
  const { box, serve, file } = await withRelay(sandbox)
  const job = (args, input) => sandbox.muster(['job', 'run', ...args], { input })
  expectRefusal(await job(['--', 'id']), /There is no worker/)
  await serve('builder')
  const running = sandbox.spawn(process.execPath, [
    sandbox.cli,
    'job',
    'run',
    '--',
    `echo early; ${until('go')}; echo late >&2; exit 3`,
  ])
  await expect.poll(() => running.output.stdout).toBe('early\n')
  writeFileSync(file('go'), '')
  expect(await running.ended).toMatchObject({
    code: 1,
    stdout: 'early\nlate\n',
    stderr: expect.stringMatching(/status 3 on box\/builder/),
  })

  await expect.poll(() => sandbox.json(['worker'])).toMatchObject([{ serving: true, running: 0 }])
  expect(await job(['--write', 'new/a.txt'], 'é\r\n')).toMatchObject({ code: 0, stderr: '' })
  expect(readFileSync(file('new/a.txt'), 'utf8')).toBe('é\r\n')
  symlinkSync(box.sandbox.home, file('out'))
  expectRefusal(await job(['--read', '../../home/.gitconfig']), /it is outside/)
  expectRefusal(await job(['--write', 'out/b.txt'], 'b'), /it is outside/)
  expect(existsSync(join(box.sandbox.home, 'b.txt'))).toBe(false)

  await serve('reader', '--readonly')
  expectRefusal(await job(['--worker', 'reader', '--', 'touch x']), /read-only/)
  expect((await job(['--worker', 'reader', '--read', 'new/a.txt'])).stdout).toBe('é\r\n')
  expect((await sandbox.muster(['activity', '--kind', 'job'])).stdout).toMatch(
    /is done on box\/reader/,
  )
})

test(
  "a dead worker's job is lost, and runs again only if it is safe to repeat",
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const { serve, file } = await withRelay(sandbox)
    const worker = await serve('builder', '--max-concurrency', '2')
    const submit = (name, ...flags) =>
      sandbox.json(['job', 'run', '--detach', ...flags, '--', `echo $$ >> ${name}; ${until('go')}`])
    const runs = (name) =>
      existsSync(file(name)) ? readFileSync(file(name), 'utf8').trim().split('\n') : []
    const states = async () => (await sandbox.json(['job'])).map(({ state }) => state).reverse()
    await submit('once')
    await submit('twice', '--safe-to-repeat')
    await submit('third')
    await expect.poll(states).toEqual(['running', 'running', 'queued'])
    await expect.poll(() => [...runs('once'), ...runs('twice')]).toHaveLength(2)

    signal(worker.child.pid, 'SIGKILL')
    await expect.poll(states, { timeout: 60_000 }).toEqual(['lost', 'lost', 'queued'])
    expect(isAlive(Number(runs('once')[0]))).toBe(false)
    writeFileSync(file('go'), '')
    await serve('builder')
    await expect.poll(states).toEqual(['lost', 'done', 'done'])
    expect(['once', 'twice', 'third'].map((name) => runs(name).length)).toEqual([1, 2, 1])
  },
)

test(
  "an agent's job waits for the owner, and its result is mailed",
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const { box, serve, file } = await withRelay(sandbox)
    await serve('builder')
    await box.workspace('app')
    const ada = await started(box.add('ada', 'app', '--runtime', 'claude', '--trust'))
    await ada.tell(mailTool('run_job', { command: 'touch denied' }))
    await sandbox.json(['deny', (await ada.request()).id, '--reason', 'Not that one'])
    await expect.poll(() => sandbox.model.userTexts.join()).toMatch(/was denied: Not that one/)
    await ada.tell(mailTool('run_job', { command: 'touch allowed; expr 6 "*" 7' }))
    const { id } = await ada.request()
    expect(existsSync(file('allowed'))).toBe(false)
    await sandbox.json(['allow', id])
    await expect.poll(() => sandbox.model.userTexts.join()).toMatch(/Its output:\n42/)
    expect([existsSync(file('denied')), existsSync(file('allowed'))]).toEqual([false, true])
  },
)

test(
  'a job outlasts a relay that is away for longer than its lease, and runs once',
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const { serve, file, relay, runRelay } = await withRelay(sandbox)
    await Promise.all([serve('builder'), serve('builder')])
    const command = `echo run >> runs; echo begun; ${until('go')}`
    const job = sandbox.spawn(process.execPath, [
      sandbox.cli,
      'job',
      'run',
      '--safe-to-repeat',
      '--',
      command,
    ])
    await expect.poll(() => job.output.stdout).toBe('begun\n')
    signal(relay.pid, 'SIGKILL')
    await untilEnded(relay.pid)
    await sleep(LEASE_MS)
    await runRelay()
    await sleep(LEASE_MS)
    writeFileSync(file('go'), '')
    expect((await job.ended).code).toBe(0)
    expect(readFileSync(file('runs'), 'utf8')).toBe('run\n')
  },
)

test(
  "a revoked host's jobs fail, and its worker goes on once it is admitted",
  IN_LONG_RUN,
  async ({ sandbox }) => {
    const { serve } = await withRelay(sandbox)
    const [gone] = await Promise.all([serve('gone'), serve('builder')])
    signal(gone.child.pid, 'SIGTERM')
    await gone.ended
    const run = (...args) => sandbox.muster(['job', 'run', ...args, '--', 'echo served'])
    await expect.poll(async () => (await run()).stdout).toBe('served\n')
    expect((await run('--worker', 'gone', '--detach')).stderr).toMatch(/gone is away, so \S+ waits/)
    await sandbox.json(['relay', 'revoke', 'box'])
    expect((await sandbox.json(['job']))[0]).toMatchObject({
      state: 'failed',
      reason: 'box is no longer on the relay',
    })
    await sandbox.json(['relay', 'admit', 'box'])
    await expect.poll(async () => (await run()).stdout).toBe('served\n')
  },
)
