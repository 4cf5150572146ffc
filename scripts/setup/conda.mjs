import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { capture, findProgram, isExecutable } from './programs.mjs'
import { CACHE } from './project.mjs'
import { announce, SetupError } from './task.mjs'

/** @typedef {{ name: string, version: string, build: string, sha256: string }} PinnedPackage */

export const GET_MICROMAMBA =
  'install micromamba (one file; see "Micromamba Installation" in the Mamba manual)'

const CHANNEL = ['--override-channels', '--channel', 'conda-forge']

/**
 * @param {string[]} args
 * @returns {Promise<string>}
 */
async function micromamba(args) {
  const { status, stdout, stderr } = await capture('micromamba', args)
  if (status === 0) return stdout
  throw new SetupError(`micromamba ${args[0]} failed:\n${(stderr || stdout).trim()}`)
}

/**
 * Installs a program and its dependencies into the cache, unless it is there.
 * @param {object} pin
 * @param {string} pin.program
 * @param {string} pin.version
 * @param {string} pin.package Its name on conda-forge.
 * @param {string} pin.title Its name for the user.
 * @param {string} remedy What to say if there is no micromamba.
 * @returns {Promise<string>} Its binary.
 */
export async function ensureProgram(pin, remedy) {
  const prefix = join(CACHE, `${pin.program}-${pin.version}`)
  const binary = join(prefix, 'bin', pin.program)
  if (isExecutable(binary)) return binary
  if (!findProgram('micromamba')) throw new SetupError(remedy)
  announce(`Installing ${pin.title} ${pin.version} from conda-forge`)
  rmSync(prefix, { recursive: true, force: true })
  const spec = `${pin.package}=${pin.version}`
  await micromamba(['create', '--yes', '--prefix', prefix, ...CHANNEL, spec])
  return binary
}

/**
 * Installs exactly one package, without its dependencies, and refuses any other content.
 * @param {string} scratch A folder to work in.
 * @param {PinnedPackage} pin
 * @returns {Promise<string>} The prefix that it is in.
 */
export async function installAlone(scratch, pin) {
  const listing = await micromamba(['search', `${pin.name}=${pin.version}`, ...CHANNEL, '--json'])
  const list = join(scratch, 'explicit.txt')
  const prefix = join(scratch, 'prefix')
  mkdirSync(scratch, { recursive: true })
  writeFileSync(list, `@EXPLICIT\n${addressOf(pin, listing)}#${pin.sha256}\n`)
  await micromamba(['create', '--yes', '--prefix', prefix, '--file', list])
  return prefix
}

/**
 * The address comes from the user's own channel settings, so mirrors work.
 * @param {PinnedPackage} pin
 * @param {string} listing The output of `micromamba search --json`.
 * @returns {string}
 */
export function addressOf(pin, listing) {
  /** @type {{ build?: unknown, url?: unknown }[]} */
  let packages
  try {
    packages = [...JSON.parse(listing).result.pkgs]
  } catch {
    throw new SetupError('micromamba search gave no package list. Update micromamba and try again.')
  }
  const url = packages.find(({ build }) => build === pin.build)?.url
  if (typeof url === 'string') return url
  throw new SetupError(`conda-forge does not offer ${pin.name} ${pin.version} ${pin.build}.`)
}
