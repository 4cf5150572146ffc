import { execFile } from 'node:child_process'
import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import { patience } from '#shared/time/patience'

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
    const child = execFile(program, args, { env, cwd: '/' }, (_, stdout, stderr) => {
      stopWaiting()
      resolve({ stdout, stderr }[stream])
    })
    const stopWaiting = patience(QUERY_TIMEOUT_MS, () => {
      // Whatever it has started may hold its pipes.
      child.stdout?.destroy()
      child.stderr?.destroy()
      child.kill('SIGKILL')
    })
    child.stdin?.end()
  })
}
