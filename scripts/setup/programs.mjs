import { spawn } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { constants as os } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import { ROOT } from './project.mjs'
import { Interruption, SetupError } from './task.mjs'

/** @typedef {import('node:child_process').SpawnOptions} SpawnOptions */
/** @typedef {import('node:child_process').ChildProcess} ChildProcess */

/** @type {NodeJS.Signals[]} */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/**
 * @param {string} path
 * @returns {boolean}
 */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/**
 * @param {string} name
 * @returns {string | null} The program's absolute path.
 */
export function findProgram(name) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  return folders.map((folder) => join(folder, name)).find(isExecutable) ?? null
}

/**
 * @param {ChildProcess} child
 * @returns {Promise<number>} Its exit status, in the shell's convention for a signal.
 */
export function statusOf(child) {
  return new Promise((resolve, reject) => {
    child.once('error', (error) => {
      reject(new SetupError(`Could not run ${child.spawnfile}: ${error.message}`))
    })
    child.once('close', (code, signal) => resolve(signal ? 128 + os.signals[signal] : (code ?? 1)))
  })
}

/**
 * Waits for a child. A signal that would end this script goes to the child instead, so that it is
 * never orphaned and the script can clean up after it.
 * @param {ChildProcess} child
 * @returns {Promise<number>}
 */
async function attend(child) {
  let interrupted = false
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    interrupted = true
    child.kill(signal)
  }
  for (const signal of ENDING_SIGNALS) process.on(signal, forward)
  try {
    const status = await statusOf(child)
    if (interrupted && status !== 0) throw new Interruption()
    return status
  } finally {
    for (const signal of ENDING_SIGNALS) process.off(signal, forward)
  }
}

/**
 * Runs a program in the foreground.
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export function run(program, args, options = {}) {
  return attend(spawn(program, args, { cwd: ROOT, stdio: 'inherit', ...options }))
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {SpawnOptions} [options]
 * @returns {Promise<{ status: number, stdout: string, stderr: string }>}
 */
export async function capture(program, args, options = {}) {
  const child = spawn(program, args, { cwd: ROOT, ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  let stdout = ''
  let stderr = ''
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text
  })
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text
  })
  return { status: await attend(child), stdout, stderr }
}

/**
 * @param {string} name
 * @returns {string} The entry script of a development dependency's command.
 */
export function tool(name) {
  return join(ROOT, 'node_modules', '.bin', name)
}
