import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectRefusal, isAlive, started } from '../cli/fleet'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { mailTool } from '../model'
import { signal } from '../world/processes'
import { addHost, initRelay, untilOnRelay } from './machines'

async function withRelay(sandbox) {
  await sandbox.serve()
  const box = await addHost(sandbox, 'box')
  await (await initRelay(sandbox))()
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
  return { box, serve, file: (name) => join(workdir, name) }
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

  expect(await job(['--write', 'new/a.txt'], 'é\r\n')).toMatchObject({ code: 0 })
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
