import { ensureProgram, GET_MICROMAMBA } from './conda.mjs'

const VERSION = 24

/**
 * A host has no Electron, so its engine needs a Node with `node:sqlite`.
 * @returns {Promise<string>}
 */
export async function nodeForHosts() {
  if (Number.parseInt(process.versions.node, 10) >= VERSION) return process.execPath
  return ensureProgram(
    { program: 'node', version: String(VERSION), package: 'nodejs', title: 'Node' },
    `To test hosts, use Node ${VERSION} or later, or ${GET_MICROMAMBA}.`,
  )
}
