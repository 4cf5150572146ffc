import { join } from 'node:path'
import { sha256 } from '#adapters/sha256'
import type { TerminalCommand } from '#shared/pane'
import { Refusal } from '#shared/refusal'
import { loginEnvironment } from '../environment/login'
import { findProgram } from '../environment/programs'
import { terminalEnvironment } from '../environment/terminal'
import type { Home } from '../home'

/**
 * The owner's config decides who and how, and whether a host's key is right. These only keep out
 * what that config means for a person's shell: its tunnels, its display and its command.
 */
const ALWAYS = ['ClearAllForwardings=yes', 'ForwardX11=no', 'RemoteCommand=none']
const LIVELY = ['ServerAliveInterval=5', 'ServerAliveCountMax=2', 'ConnectTimeout=15']

const USES = {
  /** With no terminal. It uses what a login has left, or else keys that need no question. */
  link: ['-T', '-o', 'BatchMode=yes', '-o', 'ControlMaster=no'],
  /** Stays for as long as the link uses it, and ten minutes more. */
  login: ['-T', '-o', 'ControlMaster=auto', '-o', 'ControlPersist=600'],
  terminal: ['-t', '-e', 'none', '-o', 'ControlMaster=no'],
  logout: ['-O', 'exit'],
}

export async function ssh(
  home: Home,
  use: keyof typeof USES,
  target: string,
  ...command: string[]
): Promise<TerminalCommand> {
  const { env } = await loginEnvironment()
  const program = findProgram('ssh', env)
  if (!program) throw new Refusal('not-found', 'ssh is not found. Install the OpenSSH client.')
  // Short, since ssh adds 17 characters while it binds the socket.
  const socket = join(home.sockets, sha256(target).slice(0, 7))
  const options = [...ALWAYS, ...LIVELY].flatMap((option) => ['-o', option])
  return {
    argv: [
      program,
      ...USES[use],
      ...options,
      '-S',
      socket.replaceAll('%', '%%'),
      '--',
      target,
      ...command,
    ],
    cwd: '/',
    env: terminalEnvironment(env),
  }
}

/** Whether ssh gave up where a terminal would have asked, or has a warning that must be read. */
export function wantsTerminal(errors: string): boolean {
  return /Permission denied \(|Host key verification failed|Too many authentication failures/.test(
    errors,
  )
}
