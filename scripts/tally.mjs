/** @typedef {{ passed: number, failed: number, skipped: number }} Tally */

/**
 * A runner that crashes, finds no test or reports an error outside any test has failed too.
 * @param {number} status
 * @param {string | null} report The JSON report of Vitest or Playwright, if it wrote one.
 * @returns {Tally}
 */
export function tallyOf(status, report) {
  const { stats, ...vitest } = JSON.parse(report ?? '{}')
  const counted = stats
    ? { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped }
    : {
        passed: vitest.numPassedTests ?? 0,
        failed: vitest.numFailedTests ?? 0,
        skipped: (vitest.numPendingTests ?? 0) + (vitest.numTodoTests ?? 0),
      }
  const broken = status !== 0 || counted.passed === 0
  return { ...counted, failed: Math.max(counted.failed, broken ? 1 : 0) }
}

/**
 * @param {Tally[]} tallies
 * @returns {Tally}
 */
export function total(tallies) {
  /** @param {keyof Tally} key */
  const sum = (key) => tallies.reduce((count, tally) => count + tally[key], 0)
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') }
}

/**
 * @param {Tally} tally
 * @returns {string}
 */
export function describeTally({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`
}
