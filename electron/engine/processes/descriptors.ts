import { findProgram } from '../environment/programs'

const CLOSE_AND_RUN = `for path in /proc/self/fd/*; do
  fd=\${path##*/}
  if ((fd > 2)); then exec {fd}>&-; fi
done
exec "$@"`

/**
 * The command that runs a program with its three standard streams and no other descriptor.
 *
 * On Linux, Chromium and node-pty leave theirs open across `exec`, and Node has no way to close
 * them for a child. One that outlives the window would keep its sockets, shared memory and ptys
 * alive. It takes bash, since sh cannot name a descriptor above 9; `-p` keeps out start-up files.
 */
export function withoutInheritedDescriptors(program: string, args: string[]): [string, string[]] {
  const bash = process.platform === 'linux' && findProgram('bash', process.env)
  return bash
    ? [bash, ['--norc', '-pc', CLOSE_AND_RUN, 'muster', program, ...args]]
    : [program, args]
}
