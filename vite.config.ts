import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig, type EnvironmentOptions } from 'vite'

const at = (path: string): string => resolve(import.meta.dirname, path)

/** Everything is bundled but Electron and the native module, so `dist/` needs nothing else. */
function forNode(input: Record<string, string>, format: 'es' | 'cjs'): EnvironmentOptions {
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', 'node-pty'] },
    build: {
      outDir: at('dist'),
      emptyOutDir: false,
      target: 'node20',
      rolldownOptions: {
        input,
        external: ['bufferutil', 'utf-8-validate'],
        output: {
          format,
          entryFileNames: format === 'es' ? '[name].js' : '[name].cjs',
          chunkFileNames: 'chunk-[name].js',
        },
      },
    },
  }
}

export default defineConfig({
  root: at('renderer'),
  base: './',
  plugins: [react()],
  environments: {
    client: { build: { outDir: at('dist/renderer'), emptyOutDir: true, target: 'chrome146' } },
    node: forNode({ cli: at('electron/cli/main.ts'), serve: at('electron/serve.ts') }, 'es'),
  },
  builder: {},
})
