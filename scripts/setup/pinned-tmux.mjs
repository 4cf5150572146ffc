import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { GET_MICROMAMBA, installEnvironment } from './conda.mjs'
import { findProgram, isExecutable } from './programs.mjs'
import { CACHE } from './project.mjs'
import { announce, SetupError } from './task.mjs'

/** Control mode differs between releases, so the tests run on a recent one beside the system's. */
export const PINNED_TMUX_VERSION = '3.6a'

const PREFIX = join(CACHE, `tmux-${PINNED_TMUX_VERSION}`)
const BINARY = join(PREFIX, 'bin', 'tmux')

/** @returns {Promise<string>} */
export async function ensurePinnedTmux() {
  if (isExecutable(BINARY)) return BINARY
  if (!findProgram('micromamba')) {
    throw new SetupError(`To test on tmux ${PINNED_TMUX_VERSION}, ${GET_MICROMAMBA}.`)
  }
  announce(`Installing tmux ${PINNED_TMUX_VERSION} from conda-forge`)
  rmSync(PREFIX, { recursive: true, force: true })
  await installEnvironment(PREFIX, `tmux=${PINNED_TMUX_VERSION}`)
  return BINARY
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
