import { describe, expect, it } from 'vitest'
import { placeWindow } from './window-place'

const laptop = { x: 0, y: 25, width: 1440, height: 875 }
const monitor = { x: 1440, y: 0, width: 2560, height: 1440 }

describe('placeWindow', () => {
  it('centres a first window on the primary display', () => {
    expect(placeWindow(null, monitor, [laptop, monitor])).toEqual({
      x: 1920,
      y: 240,
      width: 1600,
      height: 960,
    })
  })

  it('keeps a window where it was on a second display', () => {
    const saved = { x: 1500, y: 100, width: 2000, height: 1200 }
    expect(placeWindow(saved, laptop, [laptop, monitor])).toEqual(saved)
  })

  it('brings a window back from a display that is gone', () => {
    const saved = { x: 1500, y: 100, width: 2000, height: 600 }
    expect(placeWindow(saved, laptop, [laptop])).toEqual({ x: 0, y: 100, width: 1440, height: 600 })
  })
})
