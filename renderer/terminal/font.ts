import type { Box } from './layout'

export interface Font {
  family: string
  /** One cell, as xterm.js will lay it out. */
  cell(size: number): Box
}

/** xterm.js measures once, so a terminal opened before its font has loaded stays misaligned. */
export async function loadFont(): Promise<Font> {
  const family =
    getComputedStyle(document.documentElement).getPropertyValue('--font-mono').trim() || 'monospace'
  await Promise.allSettled(
    ['normal', 'bold'].map((weight) => document.fonts.load(`${weight} 13px ${family}`)),
  )
  const context = new OffscreenCanvas(1, 1).getContext('2d')
  if (!context) throw new Error('The terminal cannot measure its font.')
  return {
    family,
    cell(size) {
      context.font = `${size}px ${family}`
      const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText('W')
      const height = fontBoundingBoxAscent + fontBoundingBoxDescent
      return { width, height: Math.ceil(height * devicePixelRatio) / devicePixelRatio }
    },
  }
}
