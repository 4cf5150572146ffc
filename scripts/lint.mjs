import { task } from './setup/task.mjs'
import { lint } from './suites.mjs'

await task(async () => Math.max(...(await lint())))
