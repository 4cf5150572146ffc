import { describe, expect, test } from 'vitest'
import { TMUXES, testPane } from '../tmux/test-pane'
import { Feed } from './feed'
import { HIGH_WATER_BYTES, Viewer } from './viewer'

function watch(feed, { acknowledges }) {
  const seen = { bytes: 0, tail: '', last: null }
  const viewer = new Viewer(1, 0, (frame) => {
    seen.bytes += frame.data.length
    seen.tail = (seen.tail + Buffer.from(frame.data.subarray(-2000))).slice(-2000)
    seen.last = frame
    if (acknowledges) setImmediate(() => feed.acknowledge(viewer, frame.data.length))
  })
  feed.add(viewer)
  return { viewer, seen }
}

describe.each(TMUXES)('$version', ({ binary }) => {
  test('a viewer that falls behind holds up nobody, and skips ahead when it is back', async () => {
    const { pane } = await testPane(binary, 'read go; seq 700000; echo finished; exec cat')
    const feed = new Feed(() => null)
    feed.setPane(pane)
    const [slow, quick] = [false, true].map((acknowledges) => watch(feed, { acknowledges }))
    await expect.poll(() => quick.seen.last?.type).toBe('snapshot')
    await pane.type(Buffer.from('\r'))
    await expect.poll(() => quick.seen.tail, { timeout: 50_000 }).toContain('finished')
    expect(slow.viewer.stalled).toBe(true)
    expect(slow.seen.bytes).toBeLessThan(4 * HIGH_WATER_BYTES)

    feed.acknowledge(slow.viewer, slow.seen.bytes)
    await expect.poll(() => slow.seen.tail).toContain('finished')
    expect(slow.seen.last).toMatchObject({ type: 'snapshot', live: true })
  })

  test("the focused view's size beats a tile's, until it closes", async () => {
    const { pane } = await testPane(binary, 'exec cat')
    const feed = new Feed(() => null)
    feed.setPane(pane)
    const [tile, full] = [1, 2].map(() => watch(feed, { acknowledges: true }))
    feed.claim(full.viewer, { cols: 160, rows: 50 }, 'focus')
    feed.claim(tile.viewer, { cols: 90, rows: 10 }, 'tile')
    await expect.poll(() => tile.seen.last).toMatchObject({ cols: 160, rows: 50 })
    feed.remove(full.viewer)
    await expect.poll(() => tile.seen.last).toMatchObject({ cols: 90, rows: 24 })
  })
})
