import { join } from 'node:path'
import { ROOT } from './setup/project.mjs'

/**
 * Runs a TypeScript tool in this process, with this command line.
 * @param {string} folder In `e2e/`, with a `main.ts`.
 * @returns {Promise<number>} Its exit status.
 */
export async function runMain(folder) {
  const { runnerImport } = await import('vite')
  /** @type {{ module: { main(args: string[]): Promise<number> } }} */
  const { module } = await runnerImport(join(ROOT, 'e2e', folder, 'main.ts'), { root: ROOT })
  return module.main(process.argv.slice(2))
}
