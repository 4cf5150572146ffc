/** A failure that the user can act on. Its message gives the cause and the remedy. */
export class SetupError extends Error {}

/** The user ended a step. It is no failure to recover from, and needs no message. */
export class Interruption extends Error {}

const INTERRUPTED_STATUS = 130

/** @typedef {(line: string) => void} Progress */

/** @type {Progress} */
export function announce(line) {
  console.log(`muster: ${line}`)
}

/**
 * Runs a script's body and exits with the status that it gives.
 * @param {() => Promise<number>} body
 * @returns {Promise<void>}
 */
export async function task(body) {
  try {
    process.exitCode = await body()
  } catch (error) {
    if (error instanceof Interruption) process.exit(INTERRUPTED_STATUS)
    if (!(error instanceof SetupError)) throw error
    console.error(`muster: ${error.message}`)
    process.exitCode = 1
  }
}
