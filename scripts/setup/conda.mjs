import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { capture } from './programs.mjs'
import { SetupError } from './task.mjs'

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
 * Installs a package and its dependencies.
 * @param {string} prefix
 * @param {string} spec
 * @returns {Promise<void>}
 */
export async function installEnvironment(prefix, spec) {
  await micromamba(['create', '--yes', '--prefix', prefix, ...CHANNEL, spec])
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
