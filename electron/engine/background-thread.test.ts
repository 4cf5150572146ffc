import { once } from 'node:events'
import { getPriority } from 'node:os'
import { expect, onTestFinished, test } from 'vitest'
import { announceKey, startBackgroundThread } from './background-thread'

test('the thread gives way where it can, and never takes the engine down with it', async () => {
  const before = getPriority()
  const source = `require('node:worker_threads').parentPort.postMessage(require('node:os').getPriority())`
  const [priority] = await once(startBackgroundThread(source, ''), 'message')
  expect(priority).toBe(process.platform === 'linux' ? Math.min(before + 5, 19) : before)
  expect(getPriority()).toBe(before)
})

test('long work pauses once for the keys that were typed since it last looked', async () => {
  announceKey()
  const source = `const { parentPort } = require('node:worker_threads')
    parentPort.on('message', () => parentPort.postMessage([giveWay(), giveWay()]))`
  const thread = startBackgroundThread(source, '')
  onTestFinished(() => thread.terminate())
  const pauses = async () => {
    thread.postMessage('look')
    return (await once(thread, 'message'))[0]
  }
  expect(await pauses()).toEqual([false, false])
  announceKey()
  announceKey()
  expect(await pauses()).toEqual([true, false])
})
