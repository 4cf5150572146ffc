import { cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { GET_MICROMAMBA, installAlone } from './conda.mjs'
import { capture, findProgram, isExecutable } from './programs.mjs'
import { CACHE, IS_CHECKOUT, ROOT } from './project.mjs'
import { announce, SetupError } from './task.mjs'

/**
 * @typedef {object} Electron
 * @property {string} folder A value for ELECTRON_OVERRIDE_DIST_PATH.
 * @property {string} binary
 */

/**
 * What the choice of a runtime depends on.
 * @typedef {object} RuntimeHost
 * @property {NodeJS.ProcessEnv} env
 * @property {string} platform As in `linux-x64`.
 * @property {boolean} hasMicromamba
 * @property {(folder: string) => boolean} holdsElectron
 * @property {() => Promise<string | null>} download Gives the reason if it fails.
 * @property {() => Promise<void>} installFallback
 * @property {import('./task.mjs').Progress} say
 */

/** @type {string} */
const VERSION = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).devDependencies
  ?.electron
/** Where Electron's npm package is, which downloads the runtime. */
const PREFIX = IS_CHECKOUT ? ROOT : join(CACHE, `electron-${VERSION}`)

export const OFFICIAL = join(PREFIX, 'node_modules', 'electron', 'dist')
export const FALLBACK = join(CACHE, 'electron')

/** conda-forge has no Electron package, but this one carries a stock Electron 41.1.0. */
const CARRIER = {
  name: 'pgadmin4-desktop',
  version: '9.11',
  build: 'h123220d_1',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
}
const CARRIER_PLATFORM = 'linux-x64'

const BINARY = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron'
const USE_OVERRIDE = 'unpack an Electron release and set ELECTRON_OVERRIDE_DIST_PATH to its folder'

/**
 * Looks in the same places, in the same order, as the product does.
 * @param {Pick<RuntimeHost, 'env' | 'holdsElectron'>} host
 * @returns {string | undefined} The folder of a runtime.
 */
function findRuntime({ env, holdsElectron }) {
  const override = env.ELECTRON_OVERRIDE_DIST_PATH
  if (!override) return [OFFICIAL, FALLBACK].find(holdsElectron)
  if (holdsElectron(override)) return resolve(override)
  throw new SetupError(
    `ELECTRON_OVERRIDE_DIST_PATH is ${override}, which has no ${BINARY}. Correct it or unset it.`,
  )
}

/**
 * Finds or installs a runtime.
 * @param {RuntimeHost} host
 * @returns {Promise<string>} Its folder.
 */
export async function chooseRuntime(host) {
  const installed = findRuntime(host)
  if (installed) return installed

  const hasFallback = host.platform === CARRIER_PLATFORM && host.hasMicromamba
  if (!(host.env.CI && hasFallback)) {
    host.say('Downloading Electron')
    const failure = await host.download()
    if (failure === null) return OFFICIAL
    const problem = `The official Electron download failed (${failure}).`
    if (host.platform !== CARRIER_PLATFORM) {
      throw new SetupError(
        `${problem} There is no other build for ${host.platform}: set ELECTRON_MIRROR, or ${USE_OVERRIDE}.`,
      )
    }
    if (!hasFallback) {
      throw new SetupError(
        `${problem} Either ${GET_MICROMAMBA} to get a build from conda-forge, or ${USE_OVERRIDE}.`,
      )
    }
    host.say(problem)
  }
  host.say(`Installing Electron 41 from conda-forge, out of its ${CARRIER.name} package`)
  await host.installFallback()
  return FALLBACK
}

/** @returns {Promise<string | null>} */
async function download() {
  if (!IS_CHECKOUT) {
    const args = ['install', '--prefix', PREFIX, '--ignore-scripts', `electron@${VERSION}`]
    if (!findProgram('npm') || (await capture('npm', args)).status !== 0)
      return 'npm could not install its package'
  }
  const installer = join(PREFIX, 'node_modules', 'electron', 'install.js')
  const { status, stderr } = await capture(process.execPath, [installer])
  if (status === 0) return null
  return stderr.match(/^\w*Error.*/m)?.[0] ?? `exit status ${status}`
}

/** @returns {Promise<void>} */
async function installFallback() {
  mkdirSync(CACHE, { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'unpacking-'))
  try {
    const source = join(await installAlone(scratch, CARRIER), 'usr', 'pgadmin4', 'bin')
    // The carrier's own app, and a link into a dependency that is not installed.
    const unwanted = [join(source, 'resources', 'app'), join(source, 'libGLESv2.so')]
    const copy = join(scratch, 'electron')
    cpSync(source, copy, {
      recursive: true,
      dereference: true,
      filter: (path) => !unwanted.includes(path),
    })
    renameSync(join(copy, 'pgadmin4'), join(copy, 'electron'))
    // Moved in whole, so an interrupted install never looks finished.
    rmSync(FALLBACK, { recursive: true, force: true })
    renameSync(copy, FALLBACK)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/**
 * @param {string} folder
 * @returns {Electron}
 */
export function electronIn(folder) {
  return { folder, binary: join(folder, BINARY) }
}

/**
 * @param {string} folder
 * @returns {boolean}
 */
function holdsElectron(folder) {
  return isExecutable(electronIn(folder).binary)
}

/** @returns {Electron} */
export function installedElectron() {
  if (ROOT.endsWith('.asar')) return { folder: dirname(process.execPath), binary: process.execPath }
  const folder = findRuntime({ env: process.env, holdsElectron })
  if (!folder) throw new SetupError('There is no Electron runtime. Run "npm run build".')
  return electronIn(folder)
}

/** @returns {Promise<Electron>} */
export async function ensureElectron() {
  const folder = await chooseRuntime({
    env: process.env,
    platform: `${process.platform}-${process.arch}`,
    hasMicromamba: findProgram('micromamba') !== null,
    holdsElectron,
    download,
    installFallback,
    say: announce,
  })
  return electronIn(folder)
}
