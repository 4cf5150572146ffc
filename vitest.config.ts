import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{shared,adapters,electron,renderer,e2e,scripts}/**/*.test.{ts,tsx}'],
    // Many tests drive real tmux. These limits only catch a hang; no test measures time.
    testTimeout: process.env.MUSTER_TEST_LONG ? 900_000 : 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    execArgv: ['--disable-warning=ExperimentalWarning'],
    maxWorkers: availableParallelism(),
    allowOnly: false,
  },
})
