import { execFileSync } from 'node:child_process'
import { chmodSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig, type EnvironmentOptions, type Plugin } from 'vite'

const at = (path: string): string => resolve(import.meta.dirname, path)

/** V8 keeps a script's text, and at two bytes a character if a single one needs that. */
const ONE_BYTE_SOURCE = { charset: 'ascii', comments: { annotation: false, jsdoc: false } } as const

/**
 * One self-contained file in `dist/`. Everything is bundled but Electron and the native module.
 * Entries share no chunk, so the CLI never loads a module that Node 20 lacks.
 */
function bundle(
  source: string,
  file: string,
  platform: 'node' | 'browser' = 'node',
): EnvironmentOptions {
  const commonJs = file.endsWith('.cjs')
  return {
    consumer: 'server',
    resolve: { noExternal: true, external: ['electron', 'node-pty'] },
    // Some bundled CommonJS packages read this, and an ES module does not have it.
    define: commonJs ? {} : { __filename: 'import.meta.filename' },
    build: {
      outDir: at('dist'),
      emptyOutDir: false,
      copyPublicDir: false,
      license: { fileName: `licenses/${file}.md` },
      target: 'node20',
      rolldownOptions: {
        input: at(source),
        external: ['bufferutil', 'utf-8-validate'],
        platform,
        output: {
          ...ONE_BYTE_SOURCE,
          format: commonJs ? 'cjs' : 'es',
          entryFileNames: file,
          // What is behind an `import()` is in the file too, but runs only when it is asked for.
          codeSplitting: false,
          strict: true,
        },
      },
    },
  }
}

/** npm sets the mode of a `bin` file only if it exists at install time, and ours does not. */
const executableCli: Plugin = {
  name: 'executable-cli',
  applyToEnvironment: ({ name }) => name === 'cli',
  writeBundle: () => chmodSync(at('dist/cli.js'), 0o755),
}

/** Tells builds of one version apart. Packages do not keep the times of files. */
const buildStamp: Plugin = {
  name: 'build-stamp',
  applyToEnvironment: ({ name }) => name === 'serve',
  writeBundle: () => writeFileSync(at('dist/built-at'), String(Date.now())),
}

/** Every function is compiled, and the flag is put back because V8 compares it when it loads. */
const WRITE_CODE_CACHE = `const [fs, v8, vm] = ['fs', 'v8', 'vm'].map(require), file = process.argv[1]
v8.setFlagsFromString('--no-lazy')
const script = new vm.Script(fs.readFileSync(file, 'utf8'))
v8.setFlagsFromString('--lazy')
fs.writeFileSync(file + '.cache', script.createCachedData())`

/** The CLI's entry runs this file as a function, and with its code cache. */
const cachedCommands: Plugin = {
  name: 'cached-commands',
  applyToEnvironment: ({ name }) => name === 'commands',
  generateBundle(_, files) {
    for (const file of Object.values(files)) {
      if (file.type === 'chunk')
        file.code = `(function (require, exports, __filename, __dirname) {${file.code}\n})`
    }
  },
  writeBundle: () =>
    void execFileSync(process.execPath, ['-e', WRITE_CODE_CACHE, at('dist/commands.cjs')]),
}

const PAGE = {
  emptyOutDir: true,
  license: { fileName: 'licenses.md' },
  // Views refine each other's styles, whichever of them is loaded first.
  cssCodeSplit: false,
  modulePreload: { polyfill: false },
  // A page loads from disk or its cache, so size costs little.
  chunkSizeWarningLimit: 4000,
  reportCompressedSize: false,
  // The page's policy refuses a font in a data: URL.
  assetsInlineLimit: 0,
}

export default defineConfig({
  root: at('renderer'),
  cacheDir: at('.cache/vite'),
  base: './',
  plugins: [react(), executableCli, buildStamp, cachedCommands],
  environments: {
    client: {
      build: {
        ...PAGE,
        outDir: at('dist/renderer'),
        target: 'chrome146',
        rolldownOptions: { output: ONE_BYTE_SOURCE },
      },
    },
    // The same renderer from another entry, which the web router serves.
    phone: {
      consumer: 'client',
      build: {
        ...PAGE,
        outDir: at('dist/phone'),
        target: ['chrome120', 'safari17.2', 'firefox121'],
        rolldownOptions: {
          input: at('renderer/phone.html'),
          // Mail needs at once what the window loads on demand.
          checks: { ineffectiveDynamicImport: false },
        },
      },
    },
    gateway: bundle('electron/gateway.ts', 'gateway.js'),
    relay: bundle('electron/relay/main.ts', 'relay.js'),
    routers: bundle('electron/routers/main.ts', 'routers.js'),
    cli: bundle('electron/cli/boot.ts', 'cli.js'),
    commands: bundle('electron/cli/main.ts', 'commands.cjs'),
    serve: bundle('electron/serve.ts', 'serve.js'),
    boot: bundle('electron/boot.ts', 'main.js'),
    // As an ES module it would load every lazy part of the built-in modules that it imports.
    main: bundle('electron/main.ts', 'desktop.cjs'),
    // The engine reads this as text and evaluates it on a thread.
    history: bundle('electron/engine/history/worker.ts', 'history.cjs'),
    desk: bundle('electron/engine/desk/thread/worker.ts', 'desk.cjs'),
    store: bundle('electron/engine/store/thread/worker.ts', 'store.cjs'),
    // A sandboxed preload script has no `node:module`, which the Node platform would load.
    preload: bundle('electron/preload.ts', 'preload.cjs', 'browser'),
    getElectron: bundle('scripts/get-electron.mjs', 'get-electron.js'),
    demo: bundle('e2e/demo/main.ts', 'demo.js'),
  },
  builder: {},
})
