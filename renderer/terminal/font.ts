import { create } from 'zustand'
import type { Box } from './layout'

export interface Font {
  family: string
  /** One cell, as xterm.js will lay it out. */
  cell(size: number): Box
}

/**
 * Null until it has loaded: xterm.js measures once, so a terminal opened before would stay
 * misaligned.
 */
export const useFont = create<Font | null>(() => null)

export async function loadFont(): Promise<void> {
  const family =
    getComputedStyle(document.documentElement).getPropertyValue('--font-mono').trim() || 'monospace'
  // Only the first of the list: those for symbols are large, and load when a program draws one.
  const [own] = family.split(',')
  await Promise.allSettled(
    ['normal', 'bold'].map((weight) => document.fonts.load(`${weight} 13px ${own}`)),
  )
  const context = new OffscreenCanvas(1, 1).getContext('2d')
  if (!context) throw new Error('The terminal cannot measure its font.')
  const measured = new Map<number, Box>()
  const measure = (size: number): Box => {
    context.font = `${size}px ${family}`
    const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = context.measureText('W')
    return { width, height: fontBoundingBoxAscent + fontBoundingBoxDescent }
  }
  const cell = (size: number): Box => {
    const { width, height } = measured.get(size) ?? measure(size)
    measured.set(size, { width, height })
    return { width, height: Math.ceil(height * devicePixelRatio) / devicePixelRatio }
  }
  useFont.setState({ family, cell }, true)
}
