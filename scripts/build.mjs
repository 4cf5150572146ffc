import { buildBundles } from './setup/bundles.mjs'
import { prepare } from './setup/prepare.mjs'
import { announce, task } from './setup/task.mjs'

await task(async () => {
  await prepare()
  await buildBundles()
  announce('Built. The command line is dist/cli.js; "npm link" puts it on PATH as "muster".')
  return 0
})
