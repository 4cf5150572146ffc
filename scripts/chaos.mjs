import { join } from 'node:path'
import { ensureBundles } from './setup/bundles.mjs'
import { withVirtualDisplay } from './setup/display.mjs'
import { ROOT } from './setup/project.mjs'
import { task } from './setup/task.mjs'
import { prepareRig } from './suites.mjs'

await task(async () => {
  const { env } = await prepareRig()
  await ensureBundles()
  const { runnerImport } = await import('vite')
  /** @type {{ module: { main(args: string[]): Promise<number> } }} */
  const { module } = await runnerImport(join(ROOT, 'e2e', 'chaos', 'main.ts'), { root: ROOT })
  return withVirtualDisplay((display) => {
    for (const [name, value] of Object.entries({ ...env, ...display })) {
      if (value === undefined) delete process.env[name]
      else process.env[name] = value
    }
    return module.main(process.argv.slice(2))
  })
})
