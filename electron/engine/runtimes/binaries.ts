import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { AgentBinary } from '#adapters/contract'
import { adapters } from '#adapters/registry'
import { messageOf, Refusal } from '#shared/refusal'
import type { Installation } from '#shared/runtime'
import type { Settings } from '#shared/settings'
import { type LoginEnvironment, loginEnvironment } from '../environment/login'
import { findProgram, isExecutable, outputOf, searchPath } from '../environment/programs'
import { expandTilde } from '../home-root'

/** The variable, else the setting, else the login shell's PATH, else where installers put it. */
export function locateBinary(
  binary: AgentBinary,
  setting: string | undefined,
  { env, problem }: LoginEnvironment,
): string {
  const override = env[binary.variable]
  const chosen = override || setting
  if (chosen) {
    const path = findProgram(chosen.includes('/') ? resolve(expandTilde(chosen)) : chosen, env)
    if (path) return path
    const source = override ? binary.variable : 'Settings'
    throw new Refusal(
      'not-found',
      `${chosen} is not found or not executable. Correct it in ${source}.`,
    )
  }
  const home = env.HOME ?? homedir()
  const dirs = new Set([...searchPath(env), ...binary.homeFolders.map((dir) => join(home, dir))])
  const path = [...dirs].map((dir) => join(dir, binary.name)).find(isExecutable)
  if (path) return path
  const shell = problem ? ` The login shell's PATH is unknown, because ${problem}.` : ''
  throw new Refusal(
    'not-found',
    `${binary.name} is not found in ${[...dirs].join(', ')}.${shell} Install it, or give its path in Settings or ${binary.variable}.`,
  )
}

/** The login environment, in which the console's own overrides of binaries still win. */
export async function runtimeEnvironment(): Promise<LoginEnvironment> {
  const login = await loginEnvironment()
  const env = { ...login.env }
  for (const { binary } of adapters) {
    const override = binary && process.env[binary.variable]
    if (binary && override) env[binary.variable] = override
  }
  return { ...login, env }
}

export function inspectBinary(
  binary: AgentBinary,
  path: string,
  env: LoginEnvironment['env'],
): ReturnType<AgentBinary['inspect']> {
  return binary.inspect((...args) => outputOf(path, args, env), {
    env,
    errorsOf: (...args) => outputOf(path, args, env, 'stderr'),
  })
}

export async function inspectRuntimes(settings: Settings): Promise<Installation[]> {
  const login = await runtimeEnvironment()
  const inspect = async (runtime: string, binary: AgentBinary): Promise<Installation> => {
    try {
      const path = locateBinary(binary, settings.binaries[runtime], login)
      const facts = await inspectBinary(binary, path, login.env)
      return { found: true, runtime, path, testedVersion: binary.testedVersion, ...facts }
    } catch (error) {
      return { found: false, runtime, problem: messageOf(error) }
    }
  }
  return Promise.all(
    adapters.flatMap(({ runtime, binary }) => (binary ? inspect(runtime.id, binary) : [])),
  )
}
