import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureBundles } from './setup/bundles.mjs'
import { prepare } from './setup/prepare.mjs'
import { run, tool } from './setup/programs.mjs'
import { ROOT } from './setup/project.mjs'
import { task } from './setup/task.mjs'

// Arguments go to electron-builder.
await task(async () => {
  const { folder } = await prepare()
  await ensureBundles()
  const version = readFileSync(join(folder, 'version'), 'utf8').trim().replace(/^v/, '')
  const runtime = [`-c.electronDist=${folder}`, `-c.electronVersion=${version}`]
  const args = [tool('electron-builder'), '--publish=never', ...runtime, ...process.argv.slice(2)]
  return run(process.execPath, args, { cwd: ROOT })
})
