import { task } from './setup/task.mjs'
import { prepareRig, unitTests } from './suites.mjs'

await task(async () => unitTests(await prepareRig(), process.argv.slice(2)))
