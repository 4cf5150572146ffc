import { join } from 'node:path'
import { runMain } from './run-main.mjs'
import { run } from './setup/programs.mjs'
import { ROOT } from './setup/project.mjs'
import { task } from './setup/task.mjs'
import { prepareRig } from './suites.mjs'

await task(async () => {
  // In a process of its own, so that all that set-up prints stays out of the results.
  const setUp = join(ROOT, 'scripts', 'set-up-tests.mjs')
  const status = await run(process.execPath, [setUp], { stdio: ['inherit', 2, 2] })
  if (status !== 0) return status
  Object.assign(process.env, (await prepareRig()).env)
  return runMain('bench')
})
// A scenario that failed may have left a timer or a connection behind.
process.stdout.write('', () => process.exit())
