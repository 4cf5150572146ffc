import { buildBundles } from './setup/bundles.mjs'
import { ensureElectron } from './setup/electron.mjs'
import { task } from './setup/task.mjs'

await task(async () => {
  await ensureElectron()
  await buildBundles()
  return 0
})
