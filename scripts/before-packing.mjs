import { ensureBundles } from './setup/bundles.mjs'
import { ensureDependencies } from './setup/dependencies.mjs'
import { undoLinkToClone } from './setup/global-link.mjs'
import { task } from './setup/task.mjs'

// npm runs this for `npm pack`, and in its own clone for an install from a git URL.
await task(async () => {
  if (process.env.MUSTER_INSTALLING) return 0
  await ensureDependencies()
  await ensureBundles()
  undoLinkToClone(process.env)
  return 0
})
