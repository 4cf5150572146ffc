import { join } from 'node:path'
import { ROOT } from './setup/project.mjs'

/**
 * Makes one file of an entry of the fuzzer, as the build does of the engine's.
 * @param {'main' | 'child'} entry
 * @param {string} dir
 * @returns {Promise<string>} Its path.
 */
export async function bundleFuzzer(entry, dir) {
  // Only now, since set-up may have had to install it.
  const { build } = await import('vite')
  await build({
    configFile: false,
    root: ROOT,
    logLevel: 'error',
    publicDir: false,
    ssr: { noExternal: true },
    define: { __filename: 'import.meta.filename' },
    build: {
      ssr: join(ROOT, 'e2e', 'fuzz', `${entry}.ts`),
      outDir: dir,
      emptyOutDir: false,
      rolldownOptions: {
        external: ['bufferutil', 'utf-8-validate'],
        platform: 'node',
        output: { entryFileNames: `${entry}.mjs`, codeSplitting: false },
      },
    },
  })
  return join(dir, `${entry}.mjs`)
}
