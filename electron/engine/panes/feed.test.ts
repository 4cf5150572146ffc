import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { TMUXES, testPane } from '../tmux/test-pane'
import { Feed } from './feed'
import { HIGH_WATER_BYTES, Viewer } from './viewer'

function watch(feed, { acknowledges, history = 0 }) {
  const seen = { bytes: 0, snapshots: 0, tail: '', last: null }
  const viewer = new Viewer(1, history, (frame) => {
    seen.bytes += frame.data.length
    seen.tail = (seen.tail + Buffer.from(frame.data.subarray(-2000))).slice(-2000)
    seen.last = frame
    if (frame.type === 'snapshot')
      Object.assign(seen, { snapshots: seen.snapshots + 1, snapshot: frame })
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
    // With so much history, no output counts as a flood.
    const [slow, quick] = [false, true].map((acknowledges) =>
      watch(feed, { acknowledges, history: 1e6 }),
    )
    await expect.poll(() => quick.seen.last?.type).toBe('snapshot')
    await pane.type(Buffer.from('\r'))
    await expect.poll(() => quick.seen.tail, { timeout: 50_000 }).toContain('finished')
    expect(slow.viewer.stalled).toBe(true)
    expect(slow.seen.bytes).toBeLessThan(4 * HIGH_WATER_BYTES)

    feed.acknowledge(slow.viewer, slow.seen.bytes)
    await expect.poll(() => slow.seen.tail).toContain('finished')
    expect(slow.seen.last).toMatchObject({ type: 'snapshot', live: true })
  })

  test('a flood is passed over by snapshots, and its end is shown', async () => {
    const { pane, dir } = await testPane(
      binary,
      'read go; until [ -e stop ]; do seq -f %0200g 2000; done; echo finished; exec cat',
    )
    const feed = new Feed(() => null)
    feed.setPane(pane)
    const { viewer, seen } = watch(feed, { acknowledges: false })
    await expect.poll(() => seen.snapshots).toBe(1)
    await pane.type(Buffer.from('\r'))
    // A viewer that acknowledges nothing would be stalled, and given no snapshot, were it sent it all.
    await expect.poll(() => seen.snapshots).toBeGreaterThan(1)
    feed.acknowledge(viewer, seen.bytes)
    writeFileSync(join(dir, 'stop'), '')
    await expect.poll(() => feed.acknowledge(viewer, seen.bytes) ?? seen.tail).toContain('finished')
  })

  test('a flooded tile gets screens alone, and its history once the flood is over', async () => {
    const { pane, dir } = await testPane(
      binary,
      'read go; until [ -e stop ]; do seq -f %079g 5000; done; echo finished; exec cat',
    )
    const feed = new Feed(() => null)
    feed.setPane(pane)
    const { seen } = watch(feed, { acknowledges: true, history: 200 })
    const lines = () => Buffer.from(seen.snapshot.data).toString().split('\n').length
    await expect.poll(() => seen.snapshots).toBe(1)
    await pane.type(Buffer.from('\r'))
    await expect.poll(() => seen.snapshots > 1 && lines() <= seen.snapshot.rows).toBe(true)
    writeFileSync(join(dir, 'stop'), '')
    await expect.poll(() => seen.tail).toContain('finished')
    await expect.poll(lines).toBeGreaterThan(200)
  })

  test('a view that opens and asks for its size gets one snapshot, of that size', async () => {
    const { pane } = await testPane(binary, 'exec cat')
    const feed = new Feed(() => null)
    feed.setPane(pane)
    for (const cols of [100, 110]) {
      const { viewer, seen } = watch(feed, { acknowledges: true })
      feed.claim(viewer, { cols, rows: 30 }, 'tile')
      await expect.poll(() => seen.last).toMatchObject({ cols })
      await pane.type(Buffer.from('typed'))
      await expect.poll(() => seen.last.type).toBe('output')
      expect(seen.snapshots).toBe(1)
      feed.remove(viewer)
    }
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
