import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { SizeClaim } from './size-claim'

/** One peer, shown in views that come and go. */
function stage(): {
  room: { cols: number; window: string }
  claims: number[]
  show(mode: 'tile' | 'full'): SizeClaim
} {
  const peer = crypto.randomUUID()
  const room = { cols: 100, window: 'large' }
  const claims: number[] = []
  const show = (mode: 'tile' | 'full'): SizeClaim => {
    const view = new SizeClaim({
      peer,
      mode,
      measure: () => ({ cols: room.cols, rows: 24 }),
      conditions: () => room.window,
      claim: ({ cols }) => claims.push(cols),
    })
    view.assert()
    return view
  }
  return { room, claims, show }
}

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

describe('a size claim', () => {
  it('ignores a reflow of the grid, also when the tile is shown again', () => {
    const { room, claims, show } = stage()
    const tile = show('tile')
    room.cols = 80
    tile.assertOnceSettled()
    vi.runAllTimers()
    show('tile')
    expect(new Set(claims)).toEqual(new Set([100]))
  })

  it('follows a dragged window once, at its final size', () => {
    const { room, claims, show } = stage()
    const tile = show('tile')
    for (const cols of [95, 90, 85]) {
      Object.assign(room, { cols, window: `${cols} wide` })
      tile.assertOnceSettled()
    }
    vi.runAllTimers()
    expect(claims).toEqual([100, 85])
  })

  it('measures afresh after the full view', () => {
    const { room, claims, show } = stage()
    show('tile')
    room.cols = 200
    show('full')
    room.cols = 80
    show('tile')
    expect(claims).toEqual([100, 200, 80])
  })
})
