import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { GET_MICROMAMBA, installEnvironment } from './conda.mjs'
import { findProgram, isExecutable } from './programs.mjs'
import { CACHE } from './project.mjs'
import { announce, SetupError } from './task.mjs'

const VERSION = 24
const PREFIX = join(CACHE, `node-${VERSION}`)
const BINARY = join(PREFIX, 'bin', 'node')

/**
 * A host has no Electron, so its engine needs a Node with `node:sqlite`.
 * @returns {Promise<string>}
 */
export async function nodeForHosts() {
  if (Number.parseInt(process.versions.node, 10) >= VERSION) return process.execPath
  if (isExecutable(BINARY)) return BINARY
  if (!findProgram('micromamba'))
    throw new SetupError(`To test hosts, use Node ${VERSION} or later, or ${GET_MICROMAMBA}.`)
  announce(`Installing Node ${VERSION} from conda-forge`)
  rmSync(PREFIX, { recursive: true, force: true })
  await installEnvironment(PREFIX, `nodejs=${VERSION}`)
  return BINARY
}
