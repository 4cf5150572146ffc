import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isExecutable, run } from './programs.mjs'
import { ROOT } from './project.mjs'
import { announce, SetupError } from './task.mjs'

const PTY = join(ROOT, 'node_modules', 'node-pty')
const PTY_PREBUILT = join(PTY, 'prebuilds', `${process.platform}-${process.arch}`)

/**
 * @param {string} path
 * @returns {Record<string, { version?: string, optional?: boolean, dev?: boolean }>}
 */
export function lockedPackages(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {}
}

/**
 * Compares the lock file with npm's own record of what it installed, which it writes last.
 * @param {string} root
 * @returns {boolean}
 */
export function dependenciesCurrent(root) {
  const installed = lockedPackages(join(root, 'node_modules', '.package-lock.json'))
  return Object.entries(lockedPackages(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  )
}

/** @returns {boolean} */
export function ptyBuilt() {
  return [join(PTY, 'build', 'Release'), PTY_PREBUILT].some((folder) =>
    existsSync(join(folder, 'pty.node')),
  )
}

/**
 * @param {string[]} args
 * @returns {Promise<void>}
 */
async function npm(args) {
  // node-gyp downloads Node's headers unless it is shown the ones that came with Node.
  const prefix = dirname(dirname(process.execPath))
  const headers = existsSync(join(prefix, 'include', 'node', 'common.gypi'))
  const env = {
    ...(headers && { npm_config_nodedir: prefix }),
    ...process.env,
    // This may run inside a global install from git, and npm's `prepare` must not run it again.
    npm_config_global: 'false',
    npm_config_location: 'project',
    MUSTER_INSTALLING: '1',
  }
  // npm would warn that Electron's package asks for Node 22, though it works on 20.19.
  const status = await run('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { env })
  if (status !== 0) throw new SetupError(`"npm ${args.join(' ')}" failed; its errors are above.`)
}

/** @returns {Promise<void>} */
export async function ensureDependencies() {
  if (!dependenciesCurrent(ROOT)) {
    announce('Installing npm dependencies')
    // `npm ci` starts from nothing, which would throw away a downloaded Electron.
    const command = existsSync(join(ROOT, 'node_modules')) ? ['install', '--no-save'] : ['ci']
    await npm([...command, '--include=dev', '--include=optional'])
  }
  if (!ptyBuilt()) {
    announce('Compiling node-pty')
    await npm(['rebuild', 'node-pty', '--ignore-scripts=false'])
  }
  // node-pty publishes its macOS helper without the executable bit, and cannot spawn without it.
  const helper = join(PTY_PREBUILT, 'spawn-helper')
  if (existsSync(helper) && !isExecutable(helper)) chmodSync(helper, 0o755)
}
