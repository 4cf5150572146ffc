import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { shellLine, shellWord } from '#shared/shell'
import { findProgram } from '../../scripts/setup/programs.mjs'
import type { Environment } from './environment'

/** A scratch folder that `furnish` has filled. */
interface Machine {
  root: string
  env: Environment
}

interface Sshd {
  pid: number | undefined
  port: number
  /** As in `known_hosts`. */
  hostKey: string
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await new Promise((resolve) => server.close(resolve))
  return port
}

/** Gives its public half. */
function makeKey(path: string, passphrase = ''): string {
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-C', 'test', '-f', path])
  return readFileSync(`${path}.pub`, 'utf8')
}

/** A real sshd on loopback, whose sessions have the machine's environment and nothing else. */
export async function startSshd({ root, env }: Machine, clientKey: string): Promise<Sshd> {
  const file = (name: string): string => join(root, 'sshd', name)
  mkdirSync(file(''))
  // As root, it insists on its empty folder.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true })
  const hostKey = makeKey(file('key'))
  const variables = shellLine(Object.entries(env).map(([name, value]) => `${name}=${value}`))
  const session = `exec env -i ${variables} \${TERM:+"TERM=$TERM"} /bin/sh -c "$SSH_ORIGINAL_COMMAND"`
  writeFileSync(file('session'), `#!/bin/sh\ncd\n${session}\n`, { mode: 0o755 })
  writeFileSync(file('authorized_keys'), clientKey)
  const port = await freePort()
  const options = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file('key')}`,
    'PidFile none',
    `AuthorizedKeysFile ${file('authorized_keys')}`,
    'AuthenticationMethods publickey',
    'UsePAM no',
    'StrictModes no',
    'PermitUserRC no',
    'UseDNS no',
    `SetEnv HOME=${env.HOME}`,
    `ForceCommand exec ${file('session')}`,
  ]
  writeFileSync(file('config'), `${options.join('\n')}\n`)
  const child = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', file('config')], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const [words] = await once(child.stderr, 'data')
  if (!String(words).includes('listening')) throw new Error(`sshd did not start: ${words}`)
  return { pid: child.pid, port, hostKey }
}

/**
 * The ssh of a machine's user. ssh finds its config by the account and not by HOME, so the one on
 * the machine's PATH names it.
 */
export class SshUser {
  readonly publicKey: string
  readonly #file: (name: string) => string

  constructor({ root }: Machine, passphrase = '') {
    this.#file = (name) => join(root, 'ssh', name)
    mkdirSync(this.#file(''))
    this.publicKey = makeKey(this.#file('key'), passphrase)
    const options = [
      'HostName 127.0.0.1',
      `User ${userInfo().username}`,
      `IdentityFile ${this.#file('key')}`,
      'IdentitiesOnly yes',
      'IdentityAgent none',
      'GlobalKnownHostsFile /dev/null',
      `UserKnownHostsFile ${this.#file('known_hosts')}`,
    ]
    writeFileSync(this.#file('config'), `${options.join('\n')}\n`)
    const command = `${shellWord(findProgram('ssh') ?? 'ssh')} -F ${shellWord(this.#file('config'))}`
    writeFileSync(join(root, 'bin', 'ssh'), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 })
  }

  /** Makes `alias` a target. */
  name(alias: string, port: number, ...options: string[]): void {
    const lines = [`Host ${alias}`, `Port ${port}`, `HostKeyAlias ${alias}`, ...options]
    appendFileSync(this.#file('config'), `${lines.join('\n  ')}\n`)
  }

  trust(alias: string, hostKey: string): void {
    appendFileSync(this.#file('known_hosts'), `${alias} ${hostKey}`)
  }
}
