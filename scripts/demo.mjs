import { join } from 'node:path'
import { ensureBundles } from './setup/bundles.mjs'
import { requireDisplay } from './setup/display.mjs'
import { prepare } from './setup/prepare.mjs'
import { run } from './setup/programs.mjs'
import { ROOT } from './setup/project.mjs'
import { task } from './setup/task.mjs'

await task(async () => {
  await prepare()
  await ensureBundles()
  requireDisplay('npm run demo')
  return run(process.execPath, [join(ROOT, 'dist', 'demo.js'), ...process.argv.slice(2)])
})
