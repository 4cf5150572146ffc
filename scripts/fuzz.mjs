import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundleFuzzer } from './fuzz-bundle.mjs'
import { prepare } from './setup/prepare.mjs'
import { run } from './setup/programs.mjs'
import { task } from './setup/task.mjs'

await task(async () => {
  const electron = await prepare()
  const dir = mkdtempSync(join(tmpdir(), 'muster-fuzzer-'))
  try {
    await bundleFuzzer('child', dir)
    // On Electron as Node, which is what the parsers run on.
    return await run(electron.binary, [await bundleFuzzer('main', dir), ...process.argv.slice(2)], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    })
  } finally {
    rmSync(dir, { recursive: true })
  }
})
