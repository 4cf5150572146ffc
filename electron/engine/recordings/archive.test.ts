import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Archive } from './archive'

const [A, B] = ['p_aaaaaaaaaaaa', 'p_bbbbbbbbbbbb']

test('files stay within the caps as they grow, as a cap is lowered and as time passes', async () => {
  vi.useFakeTimers({ now: 1000, toFake: ['Date', 'setTimeout', 'clearTimeout'] })
  const root = mkdtempSync(join(tmpdir(), 'muster-archive-'))
  onTestFinished(() => {
    vi.useRealTimers()
    rmSync(root, { recursive: true })
  })
  const caps = { peerBytes: 250, totalBytes: 400, ageMs: 2 ** 32 }
  const files = (peer) => readdirSync(join(root, peer))
  const earlier = new Archive(root, () => caps)
  const write = async (peer, at) => {
    const segment = await earlier.create(peer, at)
    await earlier.append(segment, Buffer.alloc(100))
    return segment
  }

  await write(B, 1)
  const oldest = await write(A, 2)
  await write(A, 3)
  await write(A, 3)
  await earlier.append(oldest, Buffer.alloc(1))
  expect([files(A), files(B)]).toEqual([['3.rec', '4.rec'], ['1.rec']])
  expect(statSync(join(root, A, '3.rec')).mode & 0o777).toBe(0o600)
  await earlier.close()

  const archive = new Archive(root, () => caps)
  await archive.load()
  caps.totalBytes = 200
  await archive.enforce()
  expect([files(A), files(B)]).toEqual([['3.rec', '4.rec'], []])

  for (const wait of [2 ** 31, 2 ** 31 + 3 - 1000]) {
    expect(await archive.segmentsOf(A)).toHaveLength(2)
    vi.advanceTimersByTime(wait)
  }
  expect(await archive.segmentsOf(A)).toMatchObject([{ start: 4 }])
  expect(files(A)).toEqual(['4.rec'])

  await archive.forget(A)
  expect(readdirSync(root)).toEqual([B])
})
