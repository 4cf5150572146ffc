import { availableParallelism } from 'node:os'
import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // Only a Linux desktop can be set up in a sandbox, and only the Linux app is packaged there.
  testIgnore: process.platform === 'linux' ? [] : ['notifications.spec.ts', 'packages/app.spec.ts'],
  outputDir: 'test-results/e2e',
  reporter: 'list',
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  // Elsewhere than on Linux, all windows share the one real screen.
  // A test spends much of its time waiting for an agent, so there is one more than there are cores.
  workers: process.platform === 'linux' ? Math.min(availableParallelism() + 1, 6) : 1,
  // These limits only catch a hang; no test measures time.
  timeout: process.env.MUSTER_TEST_LONG ? 900_000 : 180_000,
  expect: { timeout: 30_000 },
})
