import { execFileSync } from 'node:child_process'
import { peerName } from './bench/muster'
import { DISK_MB_PER_PEER, Streams, steadily } from './bench/scale/streams'
import { IN_LONG_RUN, LONG } from './harness/size'
import { type AppWindow, expect, test } from './harness/window'

const MB = 1024 * 1024
const LINE_BYTES = 90

/** More peers than the window shows, so some stream unseen. */
const PEERS = LONG ? 30 : 12
const ROUND = LONG ? steadily(60) : { writes: 200, lines: 50, pauseMs: 10 }
/** The first rounds fill every history and cache, and the rest must add nothing. */
const [FILLING, LEVEL] = LONG ? [4, 6] : [1, 1]

/** What the page and the main process still hold after a collection, and tmux's servers. */
async function megabytesHeld(window: AppWindow, streams: Streams) {
  const session = await window.page.context().newCDPSession(window.page)
  await session.send('HeapProfiler.collectGarbage')
  const heap = await session.send('Runtime.getHeapUsage')
  await session.detach()
  const main = await window.app.evaluate(async () => {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc')
    const collect = process.getBuiltinModule('node:vm').runInNewContext('gc')
    // Buffers are freed in the background, and the second collection waits for that.
    collect()
    collect()
    const { heapUsed, external } = process.memoryUsage()
    return heapUsed + external
  })
  const kilobytes = execFileSync('ps', ['-o', 'rss=', '-p', streams.tmuxServers().join()])
  const servers = String(kilobytes).trim().split(/\s+/).map(Number)
  expect(servers).toHaveLength(PEERS)
  return {
    page: (heap.usedSize + heap.embedderHeapUsedSize + heap.backingStorageSize) / MB,
    main: main / MB,
    tmux: servers.reduce((sum, size) => sum + size) / 1024,
  }
}

test(
  'while peers stream, memory levels off, the disk is capped and writes are batched',
  IN_LONG_RUN,
  async ({ sandbox, open }) => {
    const window = await open()
    const streams = await Streams.start(sandbox, PEERS)
    const stream = async (rounds: number): Promise<void> => {
      for (let round = 0; round < rounds; round++) {
        const began = performance.now()
        const { recordings } = await streams.run(ROUND)
        // Once a second, and a few more for what is large and for new segments.
        const seconds = (performance.now() - began) / 1000
        expect(recordings).toBeGreaterThan(0)
        expect(recordings / PEERS).toBeLessThan(seconds + ROUND.writes / 10)
        expect(streams.diskMegabytes()).toBeLessThan(PEERS * DISK_MB_PER_PEER)
        await expect.poll(() => window.paneText(peerName(0))).toContain(streams.lastLine)
      }
    }

    await stream(FILLING)
    const before = await megabytesHeld(window, streams)
    await stream(LEVEL)

    // To keep the output of even the tiles on screen would take several times this.
    const streamed = (PEERS * LEVEL * ROUND.writes * ROUND.lines * LINE_BYTES) / MB
    const allowance = streamed / (LONG ? 10 : 4)
    await expect(async () => {
      const after = await megabytesHeld(window, streams)
      for (const part of ['page', 'main', 'tmux'] as const)
        expect(after[part] - before[part], part).toBeLessThan(allowance)
    }).toPass({ timeout: 30_000 })
  },
)
