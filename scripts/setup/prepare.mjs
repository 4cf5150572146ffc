import { ensureDependencies, ptyBuilt } from './dependencies.mjs'
import { ensureElectron } from './electron.mjs'
import { systemNeeds } from './system-needs.mjs'
import { ensureSystemPackages } from './system-packages.mjs'
import { SetupError } from './task.mjs'

/**
 * @param {string} platform
 * @param {string} nodeVersion
 * @returns {void}
 */
export function requireSupportedHost(platform, nodeVersion) {
  if (platform !== 'linux' && platform !== 'darwin') {
    throw new SetupError('Muster runs on Linux and macOS. On Windows, run it inside WSL.')
  }
  // The build tools `require` ES modules, which Node allows from these releases on.
  const [major = 0, minor = 0] = nodeVersion.split('.').map(Number)
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return
  throw new SetupError(
    `This is Node ${nodeVersion}. Muster builds on Node 20 from 20.19, and on 22.12 or later.`,
  )
}

/**
 * The set-up that every script begins with. Each step is skipped if it is done. Nothing in this
 * folder imports a package, because it runs before there are any.
 * @param {{ testing?: boolean }} [options]
 * @returns {Promise<import('./electron.mjs').Electron>}
 */
export async function prepare({ testing = false } = {}) {
  const { platform } = process
  requireSupportedHost(platform, process.versions.node)
  await ensureSystemPackages(systemNeeds({ platform, compiling: !ptyBuilt(), testing }))
  await ensureDependencies()
  return ensureElectron()
}
