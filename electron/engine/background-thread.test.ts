import { once } from 'node:events'
import { getPriority } from 'node:os'
import { expect, test } from 'vitest'
import { startBackgroundThread } from './background-thread'

test('the thread gives way where it can, and never takes the engine down with it', async () => {
  const before = getPriority()
  const source = `require('node:worker_threads').parentPort.postMessage(require('node:os').getPriority())`
  const [priority] = await once(startBackgroundThread(source, ''), 'message')
  expect(priority).toBe(process.platform === 'linux' ? Math.min(before + 5, 19) : before)
  expect(getPriority()).toBe(before)
})
