import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { homedir, userInfo } from 'node:os'
import { patience } from '#shared/time/patience'
import { causeOf } from '../files/text'
import { signalProcess } from '../processes/signal'
import { type Environment, inheritable } from './inherited'

/** Version managers make rc files slow, but not this slow. */
const PROBE_TIMEOUT_MS = 8000
const MAX_OUTPUT_BYTES = 8 * 1024 * 1024

export interface LoginEnvironment {
  env: Environment
  /** Why this is only the console's own environment, if it is. */
  problem: string | null
}

let probed: Promise<LoginEnvironment> | undefined

/** An app started from the desktop has a bare PATH, so the login shell is asked, once. */
export function loginEnvironment(): Promise<LoginEnvironment> {
  probed ??= probeLoginShell(process.env)
  return probed
}

export function loginShell(env: NodeJS.ProcessEnv): string {
  try {
    return env.SHELL || userInfo().shell || '/bin/sh'
  } catch {
    // A container may run as a user with no account.
    return '/bin/sh'
  }
}

function probeLoginShell(own: NodeJS.ProcessEnv): Promise<LoginEnvironment> {
  const shell = loginShell(own)
  const base = inheritable(own)
  // The marks set the variables apart from whatever an rc file prints.
  const mark = randomUUID()
  const child = spawn(shell, ['-i', '-l', '-c', `echo ${mark}; /usr/bin/env -0; echo ${mark}`], {
    env: { ...base, MUSTER_READING_ENVIRONMENT: '1' },
    cwd: own.HOME ?? homedir(),
    // With no terminal, an interactive shell cannot take ours; and its group can be ended whole.
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const kill = (): void => {
    if (child.pid) signalProcess(-child.pid, 'SIGKILL')
  }
  process.once('exit', kill)

  return new Promise((resolve) => {
    const finish = (result: LoginEnvironment): void => {
      stopWaiting()
      process.off('exit', kill)
      child.stdout.destroy()
      child.unref()
      resolve(result)
    }
    const fail = (cause: string): void => finish({ env: base, problem: `${shell} ${cause}` })
    const abandon = (cause: string): void => {
      kill()
      fail(cause)
    }
    const stopWaiting = patience(PROBE_TIMEOUT_MS, () =>
      abandon(`did not finish starting in ${PROBE_TIMEOUT_MS / 1000} s`),
    )
    let output = ''
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk
      const [, listing, after] = output.split(`${mark}\n`)
      if (listing && after !== undefined)
        finish({ env: inheritable(parseListing(listing)), problem: null })
      else if (output.length > MAX_OUTPUT_BYTES) abandon('prints without end')
    })
    child.once('error', (error) => fail(`cannot be run: ${causeOf(error)}`))
    child.once('close', () => fail('ended without giving its environment'))
  })
}

function parseListing(listing: string): Environment {
  const pairs = listing.split('\0').map((entry) => /^([^=]+)=(.*)$/s.exec(entry)?.slice(1, 3))
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined))
}
