import { ensureBundles } from './setup/bundles.mjs'
import { task } from './setup/task.mjs'
import { prepareRig } from './suites.mjs'

await task(async () => {
  await prepareRig()
  await ensureBundles()
  return 0
})
