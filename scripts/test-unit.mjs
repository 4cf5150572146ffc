import { ensureElectron } from './setup/electron.mjs'
import { task } from './setup/task.mjs'
import { prepareRig, unitTests } from './suites.mjs'

await task(async () => unitTests(await prepareRig(await ensureElectron()), process.argv.slice(2)))
