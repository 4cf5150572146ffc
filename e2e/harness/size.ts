/** Set by `npm run test:long`, under which big scenarios run at full size. */
export const LONG = Boolean(process.env.MUSTER_TEST_LONG)

/** For a slow test whose subject a quicker one also touches. `npm test` leaves it to `test:long`. */
export const IN_LONG_RUN = { tag: '@long' }

export function inLongRunIf(slow: boolean): { tag?: string } {
  return slow ? IN_LONG_RUN : {}
}
