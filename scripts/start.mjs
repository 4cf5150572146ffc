import { appArguments, appEnvironment, sandboxAdvice } from './setup/app-launch.mjs'
import { ensureBundles } from './setup/bundles.mjs'
import { requireDisplay } from './setup/display.mjs'
import { prepare } from './setup/prepare.mjs'
import { run } from './setup/programs.mjs'
import { announce, task } from './setup/task.mjs'

await task(async () => {
  const electron = await prepare()
  await ensureBundles()
  // After the build, so that the commands that it suggests work at once.
  requireDisplay('npm start')
  announce('Opening the window')
  const args = [...appArguments(), ...process.argv.slice(2)]
  const status = await run(electron.binary, args, { env: appEnvironment(electron) })
  const advice = status === 0 ? null : sandboxAdvice(electron)
  if (advice) announce(advice)
  return status
})
