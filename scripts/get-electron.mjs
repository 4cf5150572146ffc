import { ensureElectron } from './setup/electron.mjs'
import { task } from './setup/task.mjs'

// The CLI runs this, as dist/get-electron.js, when it first needs Electron.
await task(async () => {
  await ensureElectron()
  return 0
})
