import { execFile } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { promisify } from 'node:util'

/**
 * Whether a process has this `NAME=value` in its environment. OpenCode keeps no account of what a
 * command leaves running, so the plugin marks every shell that it starts.
 */
export async function isMarkAlive(mark: string): Promise<boolean> {
  if (process.platform !== 'linux') {
    const listing = promisify(execFile)('/bin/ps', ['-xEww', '-o', 'command='], {
      maxBuffer: 2 ** 27,
    })
    return (await listing).stdout.split(/\s/).includes(mark)
  }
  for (const pid of (await readdir('/proc')).filter(Number)) {
    const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
    if (environment.split('\0').includes(mark)) return true
  }
  return false
}
