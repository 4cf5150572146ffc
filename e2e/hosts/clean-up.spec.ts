import { existsSync, mkdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CLOCK_UNAVAILABLE, MovableClock } from '../harness/clock'
import { expect, test } from '../harness/test'
import { callEngine } from '../harness/window-peers'

test('once it is turned on, the clean-up deletes only old, ignored files in .agent/tmp/', async ({
  sandbox,
}) => {
  test.skip(CLOCK_UNAVAILABLE !== null, CLOCK_UNAVAILABLE ?? '')
  const clock = new MovableClock(sandbox)
  await sandbox.serve({ env: clock.env })
  const app = sandbox.repo('app', { files: { '.gitignore': '*.log\nlink*\n' } })
  const put = (path, days, bytes = 1) => {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, Buffer.alloc(bytes))
    utimesSync(path, 0, Date.now() / 1000 - days * 86_400)
    return path
  }
  const tmp = (name) => join(app, '.agent/tmp', name)
  const going = [put(tmp('deep/old.log'), 8), put(tmp('large.log'), 3, 700_000)]
  const staying = [
    put(tmp('newer.log'), 2, 700_000),
    put(tmp('unignored.txt'), 30),
    put(tmp('tracked.log'), 30),
    put(join(app, 'beside.log'), 30),
    put(join(sandbox.home, 'outside/old.log'), 30),
  ]
  symlinkSync(join(sandbox.home, 'outside'), tmp('link'))
  symlinkSync(staying.at(-1), tmp('link.log'))
  await sandbox.run('git', ['add', '-f', tmp('tracked.log')], { cwd: app })
  await sandbox.json(['workspace', 'add', 'app', app])

  await clock.sleep(7 * 3600)
  expect(await sandbox.json(['workspace', 'clean', '--dry-run'])).toMatchObject([{ files: 1 }])
  await callEngine(sandbox, 'settings.update', { cleanTmp: true, cleanTmpMb: 1 })
  await expect.poll(() => going.filter(existsSync)).toEqual([])
  expect(staying.filter(existsSync)).toEqual(staying)
})
