import { ensureProgram, GET_MICROMAMBA } from './conda.mjs'
import { findProgram } from './programs.mjs'
import { announce, SetupError } from './task.mjs'

/** Control mode differs between releases, so the tests run on a recent one beside the system's. */
export const PINNED_TMUX_VERSION = '3.6a'

/** @returns {Promise<string>} */
export function ensurePinnedTmux() {
  return ensureProgram(
    { program: 'tmux', version: PINNED_TMUX_VERSION, package: 'tmux', title: 'tmux' },
    `To test on tmux ${PINNED_TMUX_VERSION}, ${GET_MICROMAMBA}.`,
  )
}

/**
 * The system's tmux and the pinned one. Only CI insists on the second.
 * @returns {Promise<string[]>}
 */
export async function tmuxesUnderTest() {
  const pinned = await ensurePinnedTmux().catch((error) => {
    if (process.env.CI || !(error instanceof SetupError)) throw error
    announce(`Testing on the system's tmux only. ${error.message}`)
    return null
  })
  return [findProgram('tmux'), pinned].filter((binary) => binary !== null)
}
