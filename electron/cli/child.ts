import { spawn } from 'node:child_process'
import { once } from 'node:events'

/**
 * Runs a program in this process's place, as far as Node allows: signals go to it, and its failure
 * is ours. With `tied`, it is a Node program that gets `disconnect` if this process is killed.
 */
export async function runInForeground(
  [program = '', ...args]: string[],
  env: NodeJS.ProcessEnv,
  { tied = false } = {},
): Promise<void> {
  const child = spawn(program, args, {
    env,
    stdio: tied ? ['ignore', 'inherit', 'inherit', 'ipc'] : 'inherit',
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => child.kill(signal))
  const [status] = await once(child, 'exit')
  process.exitCode = status === 0 ? 0 : 1
}
