import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { addCommand, expectRefusal, isAlive, started } from '../cli/fleet'
import { expect, test } from '../harness/test'
import { untilEngineAnswers } from '../harness/window-peers'
import { signal } from '../world/processes'

test('the unit is sound and holds no secret, and its restart leaves peers running', async ({
  sandbox,
}) => {
  test.skip(process.platform !== 'linux', 'It needs systemd-analyze.')
  // A test has no user session, so these only note what they are asked.
  const asked = join(sandbox.root, 'asked')
  for (const name of ['systemctl', 'loginctl', 'sudo'])
    writeFileSync(join(sandbox.root, 'bin', name), `#!/bin/sh\necho ${name} "$@" >> ${asked}\n`, {
      mode: 0o755,
    })
  const installed = await sandbox.muster(['service', 'install'], { env: { SOME_API_KEY: 'hush' } })
  expect(installed.stdout).toMatch(/loginctl enable-linger \w+/)
  expect(readFileSync(asked, 'utf8')).toContain('systemctl --user enable muster.service')
  expect(readFileSync(asked, 'utf8')).not.toMatch(/sudo|enable-linger/)
  const path = join(sandbox.home, '.config/systemd/user/muster.service')
  const unit = readFileSync(path, 'utf8')
  expect(unit).not.toContain('hush')
  expect(unit).toContain('KillMode=process')
  expect(await sandbox.run('systemd-analyze', ['--user', 'verify', path])).toMatchObject({
    code: 0,
    stderr: '',
  })

  const start = async () => {
    const service = sandbox.spawn('sh', ['-c', `exec ${/^ExecStart=(.*)/m.exec(unit)[1]}`])
    await expect.poll(() => service.output.stdout).toContain('Muster serves')
    await untilEngineAnswers(sandbox)
    return service
  }
  const service = await start()
  const ada = await started(addCommand(sandbox, 'ada', 'echo before; exec cat'))
  signal(service.child.pid, 'SIGTERM')
  expect((await service.ended).code).toBe(0)
  expect(isAlive(ada.tmuxPid)).toBe(true)
  await start()
  await ada.shows(/before/)

  appendFileSync(path, 'Nice=5\n')
  for (const verb of ['install', 'uninstall'])
    expectRefusal(await sandbox.muster(['service', verb]), /left alone/)
  expect(readFileSync(path, 'utf8')).toBe(`${unit}Nice=5\n`)
  writeFileSync(path, unit)
  expect(await sandbox.json(['service', 'uninstall'])).toMatchObject({ file: 'absent' })
  expect(existsSync(path)).toBe(false)
})
