import { join } from 'node:path'
import { ROOT } from './setup/project.mjs'

/**
 * Runs a TypeScript tool in this process, with this command line.
 * @param {string} folder In `e2e/`, with a `main.ts`.
 * @returns {Promise<number>} Its exit status.
 */
export async function runMain(folder) {
  const { createRunnableDevEnvironment, resolveConfig } = await import('vite')
  const tool = {
    consumer: /** @type {const} */ ('server'),
    dev: { moduleRunnerTransform: true },
    resolve: { external: /** @type {const} */ (true), mainFields: [], conditions: ['node'] },
  }
  const config = await resolveConfig(
    { root: ROOT, configFile: false, envDir: false, environments: { tool } },
    'serve',
  )
  const environment = createRunnableDevEnvironment('tool', config, {
    hot: false,
    runnerOptions: { hmr: false },
  })
  await environment.init()
  try {
    // Vite's `runnerImport` would close before the tool's own `import()` calls.
    const { main } = await environment.runner.import(join(ROOT, 'e2e', folder, 'main.ts'))
    return await main(process.argv.slice(2))
  } finally {
    await environment.close()
  }
}
