import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { capture, findProgram, isExecutable } from './programs.mjs'
import { CACHE } from './project.mjs'
import { SetupError } from './task.mjs'

const FOLDER = join(CACHE, 'agents')
const PLATFORM = `${process.platform}-${process.arch}`
const RUST_TARGET = [
  process.arch === 'arm64' ? 'aarch64' : 'x86_64',
  process.platform === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl',
].join('-')

/**
 * The agent CLIs that the tests and the demo run. They are too large for `package.json`.
 * `binary` is the native program under `node_modules`, which needs no install script.
 */
const PINS = {
  claude: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    binary: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  codex: {
    package: '@openai/codex',
    version: '0.177.3',
    binary: `@openai/codex-${PLATFORM}/vendor/${RUST_TARGET}/bin/codex`,
  },
  opencode: {
    package: 'opencode-ai',
    version: '1.19.5',
    binary: `opencode-${PLATFORM}/bin/opencode`,
  },
}

/** @typedef {(typeof PINS)[keyof typeof PINS]} Pin */

/** @returns {Record<string, string>} The binary of each, by its runtime. */
export function pinnedAgents() {
  return Object.fromEntries(
    Object.entries(PINS).map(([runtime, pin]) => [
      runtime,
      join(FOLDER, 'node_modules', pin.binary),
    ]),
  )
}

/**
 * @param {string} folder
 * @param {Pin} pin
 * @returns {boolean}
 */
function holds(folder, pin) {
  const modules = join(folder, 'node_modules')
  if (!isExecutable(join(modules, pin.binary))) return false
  const manifest = JSON.parse(readFileSync(join(modules, pin.package, 'package.json'), 'utf8'))
  return manifest.version === pin.version
}

/**
 * @param {import('./task.mjs').Progress} say
 * @returns {Promise<void>}
 */
export async function ensureAgents(say) {
  const pins = Object.values(PINS)
  if (pins.every((pin) => holds(FOLDER, pin))) return
  const names = pins.map((pin) => `${pin.package} ${pin.version}`).join(', ')
  if (!findProgram('npm')) {
    throw new SetupError(`Installing ${names} needs npm on PATH. Install Node, and try again.`)
  }
  say(`Installing ${names} (a large download, once)`)
  mkdirSync(CACHE, { recursive: true })
  const scratch = mkdtempSync(join(CACHE, 'unpacking-'))
  try {
    const dependencies = Object.fromEntries(pins.map((pin) => [pin.package, pin.version]))
    const staged = join(scratch, 'agents')
    mkdirSync(staged)
    writeFileSync(join(staged, 'package.json'), JSON.stringify({ private: true, dependencies }))
    const args = ['install', '--prefix', staged, '--ignore-scripts', '--include=optional']
    const { status, stderr } = await capture('npm', args, { cwd: staged })
    if (status !== 0) {
      const cause = stderr.match(/^npm (?:error|ERR!) (?!code|errno|syscall)(.+)/m)?.[1]
      throw new SetupError(`npm could not install ${names}: ${cause ?? `exit status ${status}`}`)
    }
    const lacking = pins.find((pin) => !holds(staged, pin))
    if (lacking) throw new SetupError(`npm installed no ${PLATFORM} build of ${lacking.package}.`)
    // Moved in whole, so an interrupted install never looks finished.
    rmSync(FOLDER, { recursive: true, force: true })
    renameSync(staged, FOLDER)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
