import { describe, expect, it } from 'vitest'
import { type CellMeasure, firstShownRow, fontToShow, sizeToClaim } from './layout'

const cell: CellMeasure = (size) => ({ width: size / 2, height: size })
const pane = { cols: 80, rows: 24 }

describe('fontToShow', () => {
  it('keeps the preferred size when the pane fits', () => {
    expect(fontToShow(pane, { width: 2000, height: 1000 }, 14, cell)).toBe(14)
  })

  it('shrinks until both directions fit', () => {
    expect(fontToShow(pane, { width: 420, height: 1000 }, 14, cell)).toBe(10.5)
    expect(fontToShow(pane, { width: 2000, height: 264 }, 14, cell)).toBe(11)
  })

  it('stops where text is no longer legible', () => {
    expect(fontToShow(pane, { width: 2000, height: 50 }, 14, cell)).toBe(9)
    expect(fontToShow(pane, { width: 50, height: 50 }, 14, cell)).toBe(8)
  })
})

describe('sizeToClaim', () => {
  it('fills the full view, and keeps a tile narrow enough for a fuller grid', () => {
    const box = { width: 1400, height: 700 }
    expect(sizeToClaim('full', box, 14, cell)).toEqual({ cols: 200, rows: 50 })
    expect(sizeToClaim('tile', box, 14, cell)).toEqual({ cols: 100, rows: 50 })
  })

  it('counts rows in the font that a narrow view will use', () => {
    expect(sizeToClaim('tile', { width: 400, height: 700 }, 14, cell)).toEqual({
      cols: 80,
      rows: 70,
    })
  })

  it('never asks for less than 80 by 24', () => {
    expect(sizeToClaim('tile', { width: 10, height: 10 }, 14, cell)).toEqual(pane)
  })
})

describe('firstShownRow', () => {
  it('shows the bottom rows of a full screen', () => {
    expect(firstShownRow(10, 23, 21)).toBe(14)
  })

  it('shows the top when the rest is blank', () => {
    expect(firstShownRow(10, 2, 3)).toBe(0)
  })

  it('never hides the cursor', () => {
    expect(firstShownRow(10, 23, 4)).toBe(4)
    expect(firstShownRow(10, 2, 23)).toBe(14)
  })
})
