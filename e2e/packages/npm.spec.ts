import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../scripts/setup/project.mjs'
import { windowOf } from '../harness/devtools'
import { appCommand } from '../harness/installation'
import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../harness/test'
import { doMainJob, engineOf, npm } from './main-job'

const SOURCES = {
  'a tarball': async (folder) => {
    const printed = await npm('pack', '--silent', '--pack-destination', folder)
    return join(folder, printed.trim().split('\n').at(-1))
  },
  'a git URL': async () => `git+${pathToFileURL(ROOT)}`,
}

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(
    `installed by npm from ${name}, muster does the main job`,
    IN_LONG_RUN,
    async ({ sandbox }) => {
      const user = sandbox.unprivileged()
      const prefix = join(user.root, 'prefix')
      await npm('install', '--global', '--prefix', prefix, await sourceIn(sandbox.root))

      // As if it had been downloaded before: the sandbox reaches no network.
      const cache = join(user.home, '.cache', 'muster')
      const electron = user.env.ELECTRON_OVERRIDE_DIST_PATH
      mkdirSync(cache, { recursive: true })
      symlinkSync(electron, join(cache, 'electron'))
      user.useInstalled(join(prefix, 'bin', 'muster'))

      expect(await user.muster([])).toMatchObject({ code: 0 })
      await expect.poll(() => engineOf(user)).toMatch(/^ok .*window/)
      expect(await user.muster(['shutdown'])).toMatchObject({ code: 0 })

      const app = join(prefix, 'lib', 'node_modules', 'muster')
      user.spawn(appCommand({ electron, app }).program, ['--remote-debugging-port=0', app])
      await doMainJob(user, await windowOf(user.musterHome))
    },
  )
}
