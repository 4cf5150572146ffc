import { join } from 'node:path'
import { CliPeer } from '../cli/fleet'
import { expect } from '../harness/test'
import { callEngine } from '../harness/window-peers'
import { freePort, SshUser, startSshd } from '../world/sshd'
import { layWire } from './wire'

const users = new WeakMap()

export function sshUserOf(sandbox, passphrase = '') {
  if (!users.has(sandbox)) users.set(sandbox, new SshUser(sandbox, passphrase))
  return users.get(sandbox)
}

/** Another machine, with no Electron, that the console's ssh knows by its name. It is no host yet. */
export async function machineNamed(console, name, { trusted = true, options = [] } = {}) {
  const sandbox = console.another()
  const user = sshUserOf(console)
  const sshd = await startSshd(sandbox, user.publicKey)
  sandbox.adopt(sshd.pid)
  const wire = await layWire(sshd.port)
  user.name(name, wire.port, ...options)
  if (trusted) user.trust(name, sshd.hostKey)
  const cli = join(sandbox.musterHome, 'bin', 'muster')
  const state = async () =>
    (await callEngine(console, 'host.list', {})).find((host) => host.name === name)?.state
  return {
    name,
    sandbox,
    wire,
    cli,
    muster: (args, options) => sandbox.run(cli, args, options),
    becomes: (wanted) => expect.poll(state, { timeout: 60_000 }).toBe(wanted),
    call: (command, params = {}) => callEngine(sandbox, command, params),

    /** Declares a new repository there. */
    async workspace(workspace, files) {
      const path = sandbox.repo(workspace, { files })
      await console.json(['workspace', 'add', workspace, path, '--host', name])
      return path
    },

    /** A peer as the console's CLI drives it. */
    async add(peer, workspace, ...flags) {
      const args = ['add', `${name}/${peer}`, '--workspace', workspace, ...flags]
      const { id, cwd } = await console.json(args)
      return new CliPeer(console, `${name}/${peer}`, cwd, id)
    },
  }
}

export async function addHost(console, name) {
  const machine = await machineNamed(console, name)
  await callEngine(console, 'host.add', { name, target: name, node: null })
  return machine
}

export const program = (script) => ['--runtime', 'command', '--', 'sh', '-c', script]

/** Sets a relay up on a host, or else on the console. Gives the way to start it. */
export async function initRelay(console, keeper = null, ...flags) {
  const where = keeper ? ['--host', keeper.name] : []
  const listen = `127.0.0.1:${await freePort()}`
  await console.json(['relay', 'init', '--listen', listen, ...where, ...flags])
  return async () => {
    const running = keeper
      ? keeper.sandbox.spawn(keeper.cli, ['relay', 'run'])
      : console.spawn(process.execPath, [console.cli, 'relay', 'run'])
    await expect.poll(() => running.output.stdout).toContain('The relay listens')
    // nats-server begins each line of its log with its pid.
    return { ...running, pid: Number(/^\[(\d+)\]/m.exec(running.output.stderr)[1]) }
  }
}

export function untilOnRelay(sandbox, connected = true) {
  return expect.poll(() => callEngine(sandbox, 'relay.status', {})).toMatchObject({ connected })
}
