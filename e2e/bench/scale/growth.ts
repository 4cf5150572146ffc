export interface Point {
  size: number
  cost: number
}

/** The cost at a size, on the line through two smaller ones. Noise never makes the line fall. */
export function linearly(small: Point, middle: Point, size: number): number {
  const slope = Math.max(middle.cost - small.cost, 0) / (middle.size - small.size)
  return middle.cost + slope * (size - middle.size)
}

export function describePoints(points: Point[], unit: string): string {
  const one = ({ size, cost }: Point): string =>
    `${Number(cost.toPrecision(3))} ${unit} at ${size.toLocaleString('en')}`
  return points.map(one).join(', ')
}

export type Three<T> = [T, T, T]

/** One after the other. */
export async function eachOf<T, R>(
  [small, middle, large]: Three<T>,
  measure: (one: T) => Promise<R>,
): Promise<Three<R>> {
  return [await measure(small), await measure(middle), await measure(large)]
}
