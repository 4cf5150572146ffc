import { z } from 'zod'

const Area = z.object({
  x: z.number().int(),
  y: z.number().int(),
  width: z.number().int().positive(),
  height: z.number().int().positive(),
})
export type Area = z.infer<typeof Area>

export const WindowPlace = z.object({
  bounds: Area,
  maximized: z.boolean(),
  theme: z.enum(['system', 'dark', 'light']).optional(),
})
export type WindowPlace = z.infer<typeof WindowPlace>

const FIRST_SIZE = { width: 1600, height: 960 }

/** The remembered bounds, moved and shrunk as far as it takes to lie wholly on one display. */
export function placeWindow(saved: Area | null, primary: Area, displays: Area[]): Area {
  const display = saved
    ? displays.reduce(
        (best, next) => (overlap(next, saved) > overlap(best, saved) ? next : best),
        primary,
      )
    : primary
  const width = Math.min((saved ?? FIRST_SIZE).width, display.width)
  const height = Math.min((saved ?? FIRST_SIZE).height, display.height)
  const along = (wanted: number | undefined, start: number, slack: number): number =>
    wanted === undefined
      ? start + Math.floor(slack / 2)
      : Math.min(Math.max(wanted, start), start + slack)
  return {
    x: along(saved?.x, display.x, display.width - width),
    y: along(saved?.y, display.y, display.height - height),
    width,
    height,
  }
}

function overlap(a: Area, b: Area): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y)
  return Math.max(width, 0) * Math.max(height, 0)
}
