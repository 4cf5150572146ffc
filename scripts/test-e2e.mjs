import { ensureBundles } from './setup/bundles.mjs'
import { task } from './setup/task.mjs'
import { endToEndTests, prepareRig } from './suites.mjs'

await task(async () => {
  const rig = await prepareRig()
  await ensureBundles()
  return endToEndTests(rig, process.argv.slice(2))
})
