import { createInterface } from 'node:readline/promises'
import { findProgram, run } from './programs.mjs'
import { announce, SetupError } from './task.mjs'

/** @typedef {import('./system-needs.mjs').Need} Need */
/** @typedef {import('./system-needs.mjs').Installer} Installer */

/**
 * What the decision to install depends on.
 * @typedef {object} PackageHost
 * @property {string} platform
 * @property {boolean} root
 * @property {(program: string) => boolean} has
 * @property {((question: string) => Promise<boolean>) | null} confirm Null with no terminal.
 * @property {(command: string) => Promise<number>} shell
 * @property {import('./task.mjs').Progress} say
 */

/** @type {Record<Installer, { refresh?: string, install: string }>} */
const COMMANDS = {
  // Unlike `install`, `satisfy` accepts alternatives.
  'apt-get': { refresh: 'apt-get update', install: 'apt-get satisfy -y --no-install-recommends' },
  dnf: { install: 'dnf install -y' },
  pacman: { install: 'pacman -S --needed --noconfirm' },
  zypper: { install: 'zypper --non-interactive install' },
  brew: { install: 'brew install' },
}

/** @type {Installer[]} */
const LINUX_INSTALLERS = ['apt-get', 'dnf', 'pacman', 'zypper']

/**
 * @param {Installer} installer
 * @param {Need[]} needs
 * @param {boolean} sudo
 * @returns {string} A line for a shell. What the user is shown is exactly what runs.
 */
function installCommand(installer, needs, sudo) {
  const { refresh, install } = COMMANDS[installer]
  const names = needs
    .flatMap(({ packages }) => packages[installer] ?? [])
    .map((name) => (name.includes(' ') ? `'${name}'` : name))
  return [...(refresh ? [refresh] : []), [install, ...names].join(' ')]
    .map((command) => (sudo ? `sudo ${command}` : command))
    .join(' && ')
}

/**
 * @param {Need[]} needs
 * @returns {Promise<Need[]>}
 */
async function unmet(needs) {
  const met = await Promise.all(needs.map((need) => need.met()))
  return needs.filter((_, index) => !met[index])
}

/**
 * @param {Need[]} needs
 * @returns {string}
 */
const listed = (needs) => needs.map(({ what }) => what).join(', ')

/**
 * Installs what is missing: unasked only as root, and otherwise only after a yes.
 * @param {Need[]} needs
 * @param {PackageHost} host
 * @returns {Promise<void>}
 */
export async function ensureSystemPackages(needs, host = thisHost()) {
  const missing = await unmet(needs)
  if (missing.length === 0) return
  const lack = `This machine lacks ${listed(missing)}.`

  const mac = host.platform === 'darwin'
  const installer = mac ? 'brew' : LINUX_INSTALLERS.find(host.has)
  if (!installer) {
    throw new SetupError(`${lack} Install that with your package manager, then try again.`)
  }
  const privileged = mac || host.root
  const command = installCommand(installer, missing, !privileged && host.has('sudo'))
  /** @param {string} advice */
  const byHand = (advice) => new SetupError(`${lack} ${advice}, then try again:\n  ${command}`)
  if (!host.has(installer)) throw byHand('Install Homebrew and run this')
  if (mac && host.root) throw byHand('Homebrew refuses root, so run this as yourself')
  if (!privileged && !host.has('sudo')) throw byHand('Run this as root')

  if (host.root) {
    host.say(`${lack} Running: ${command}`)
  } else {
    if (!host.confirm) throw byHand('Run this')
    host.say(`${lack} This installs it:\n  ${command}`)
    if (!(await host.confirm('Run it now? [y/N] '))) throw byHand('Run this')
  }
  const status = await host.shell(command)
  if (status !== 0) throw byHand(`Installing failed with status ${status}. Make this work`)

  const left = await unmet(missing)
  if (left.length > 0) {
    throw new SetupError(
      `${installer} did not provide ${listed(left)}. Install it another way, put it first on PATH, then try again.`,
    )
  }
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
async function confirm(question) {
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  // Ctrl+C and Ctrl+D close the terminal without an answer, which is a no.
  const answer = await new Promise((resolve) => {
    terminal.once('close', () => resolve(''))
    terminal.question(question).then(resolve, () => resolve(''))
  })
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

/** @returns {PackageHost} */
function thisHost() {
  const env = { DEBIAN_FRONTEND: 'noninteractive', ...process.env }
  return {
    platform: process.platform,
    root: process.getuid?.() === 0,
    has: (program) => findProgram(program) !== null,
    confirm: process.stdin.isTTY && process.stdout.isTTY ? confirm : null,
    shell: (command) => run('/bin/sh', ['-c', command], { env }),
    say: announce,
  }
}
