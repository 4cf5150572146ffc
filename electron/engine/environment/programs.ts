import { execFile } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

const QUERY_TIMEOUT_MS = 10_000

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** Relative entries are left out: they would let a peer's folder supply the program. */
export function searchPath(env: NodeJS.ProcessEnv): string[] {
  return [...new Set(env.PATH?.split(delimiter).filter(isAbsolute))]
}

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | null {
  const candidates = isAbsolute(name) ? [name] : searchPath(env).map((dir) => join(dir, name))
  return candidates.find(isExecutable) ?? null
}

/** What a program prints on one stream, whatever its exit status. */
export function outputOf(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  stream: 'stdout' | 'stderr' = 'stdout',
): Promise<string> {
  return new Promise((resolve) => {
    const options = { env, cwd: '/', timeout: QUERY_TIMEOUT_MS, killSignal: 'SIGKILL' } as const
    execFile(program, args, options, (_, stdout, stderr) =>
      resolve({ stdout, stderr }[stream]),
    ).stdin?.end()
  })
}
