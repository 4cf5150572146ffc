import { runMain } from './run-main.mjs'
import { ensureBundles } from './setup/bundles.mjs'
import { applyVariables, withVirtualDisplay } from './setup/display.mjs'
import { task } from './setup/task.mjs'
import { prepareRig } from './suites.mjs'

await task(async () => {
  const { env } = await prepareRig()
  await ensureBundles()
  return withVirtualDisplay((display) => {
    applyVariables({ ...env, ...display })
    return runMain('chaos')
  })
})
