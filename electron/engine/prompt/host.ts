import { readFile } from 'node:fs/promises'
import { homedir, hostname, userInfo } from 'node:os'
import { resolve } from 'node:path'
import { withoutTilde } from '#shared/paths'
import type { Identity } from '#shared/prompt/sources'
import { dayOf } from '#shared/usage'
import type { Environment } from '../environment/inherited'
import { loginEnvironment } from '../environment/login'
import { outputOf } from '../environment/programs'

const UNKNOWN = 'unknown'

export interface Host {
  facts: Pick<Identity, 'platform' | 'os_version' | 'user' | 'hostname'>
  env: Environment
  userHome: string
  /** The global scope, which is iapeer's too. */
  globalDir: string
}

let described: Promise<Host> | undefined

/** Asked once, so that a laptop that takes a new name on each network causes no drift. */
export function thisHost(): Promise<Host> {
  described ??= loginEnvironment().then(async ({ env }) => ({
    facts: {
      platform: process.platform,
      os_version: (await osVersion(env).catch(() => '')) || UNKNOWN,
      user: env.USER || accountName(),
      hostname: hostname().split('.')[0] || UNKNOWN,
    },
    env,
    userHome: resolve(homedir()),
    globalDir: globalPromptDir(homedir(), env),
  }))
  return described
}

export function globalPromptDir(userHome: string, env: NodeJS.ProcessEnv): string {
  return resolve(userHome, withoutTilde(env.IAPEER_ROOT || '.iapeer', userHome))
}

/** In local time. */
export function today(): string {
  return dayOf(Date.now())
}

async function osVersion(env: Environment): Promise<string | undefined> {
  if (process.platform === 'darwin')
    return (await outputOf('/usr/bin/sw_vers', ['-productVersion'], env)).trim()
  return /^VERSION_ID=["']?([^"'\n]*)/m.exec(await readFile('/etc/os-release', 'utf8'))?.[1]
}

function accountName(): string {
  try {
    return userInfo().username
  } catch {
    return UNKNOWN
  }
}
