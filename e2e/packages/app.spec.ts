import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../../scripts/setup/project.mjs'
import { windowOf } from '../harness/devtools'
import { expect, test } from '../harness/test'
import { bash, mailTool } from '../model'
import { allow, doMainJob, engineOf, npm } from './main-job'

/** Builds are told apart by their stamp, so a later one is this one with another. */
function stampAnew(app) {
  const stamp = readFileSync(join(ROOT, 'dist', 'built-at'), 'utf8')
  const later = String(Number(stamp) + 1)
  const archive = join(app, 'resources', 'app.asar')
  writeFileSync(archive, readFileSync(archive, 'latin1').replace(stamp, later), 'latin1')
}

test('the packaged app does the main job with no Node, and its peers outlive an upgrade', async ({
  sandbox,
}) => {
  const user = sandbox.unprivileged()
  const [release, app] = [join(sandbox.root, 'release'), join(user.root, 'My Apps', 'Muster')]
  await npm('run', 'package', '--', '--linux', 'dir', `-c.directories.output=${release}`)
  const install = () => cpSync(join(release, 'linux-unpacked'), app, { recursive: true })
  const open = async (env) => {
    const window = user.spawn(join(app, 'muster-desktop'), ['--remote-debugging-port=0'], { env })
    return { ...window, page: await windowOf(user.musterHome) }
  }
  install()
  rmSync(join(user.root, 'bin', 'node'))
  symlinkSync(join(app, 'resources', 'bin', 'muster'), join(user.root, 'bin', 'muster'))
  user.useInstalled('muster')

  const first = await open()
  const ada = await doMainJob(user, first.page)
  const { pid } = await ada.row()
  const inherited = await user.run('cat', [`/proc/${pid}/environ`])
  expect(inherited.stdout).toContain('MUSTER_PEER_ID=')
  expect(inherited.stdout).not.toMatch(/ELECTRON_RUN_AS_NODE|NO_AT_BRIDGE/)
  await ada.tell(bash('touch later'))
  await ada.request()
  await first.page.close()
  await expect.poll(() => engineOf(user)).toMatch(/^ok .*background/)

  rmSync(app, { recursive: true })
  install()
  stampAnew(app)
  expect(await engineOf(user)).toMatch(/^warn .*another build/)
  expect(await user.json(['search', 'made'])).not.toEqual([])
  const [planted, ran] = [join(user.home, 'planted.cjs'), join(user.home, 'ran')]
  writeFileSync(planted, `require('fs').writeFileSync(${JSON.stringify(ran)}, '')`)
  const second = await open({ NODE_OPTIONS: `--require ${planted}` })
  await expect.poll(() => engineOf(user)).toMatch(/^ok .*window/)
  await allow(second.page, ada, 'later')
  await ada.tell(mailTool('send_to_peer', { personality: 'owner', message: 'Still here.' }))
  await expect
    .poll(async () => (await user.json(['mail'])).filter(({ to }) => to === 'owner'))
    .toHaveLength(2)
  expect(await ada.row()).toMatchObject({ pid, state: 'live' })
  expect(existsSync(ran)).toBe(false)

  rmSync(app, { recursive: true })
  install()
  expect(await user.muster([])).toMatchObject({ code: 0 })
  await expect(second.page.getByText('Another build of Muster is installed')).toBeVisible()
})
