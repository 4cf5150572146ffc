import { prepare } from './setup/prepare.mjs'
import { task } from './setup/task.mjs'
import { lint } from './suites.mjs'

await task(async () => {
  await prepare()
  return Math.max(...(await lint()))
})
