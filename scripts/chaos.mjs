import { runMain } from './run-main.mjs'
import { ensureBundles } from './setup/bundles.mjs'
import { withVirtualDisplay } from './setup/display.mjs'
import { task } from './setup/task.mjs'
import { prepareRig } from './suites.mjs'

await task(async () => {
  const { env } = await prepareRig()
  await ensureBundles()
  return withVirtualDisplay((display) => {
    for (const [name, value] of Object.entries({ ...env, ...display })) {
      if (value === undefined) delete process.env[name]
      else process.env[name] = value
    }
    return runMain('chaos')
  })
})
