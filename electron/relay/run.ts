import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { connect, nkeyAuthenticator } from '@nats-io/transport-node'
import { chore } from '#shared/chore'
import { messageOf, Refusal } from '#shared/refusal'
import { findProgram } from '../engine/environment/programs'
import { Watches } from '../engine/files/watch'
import type { Home } from '../engine/home'
import { addressOf, hostAndPort, readServer } from '../engine/relay/server-files'
import { furnish } from './streams'

/** Debian's is in a folder that is not on a user's PATH. */
const PLACES = ['nats-server', '/usr/sbin/nats-server', '/usr/local/sbin/nats-server']
/** It ends the server if this process is killed. */
const LIFELINE = '(read -r _ <&3; kill $$) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-'
const START = { tries: 100, everyMs: 50 }

/** Runs `nats-server`, and keeps its users and streams as the console wants them. */
export async function runRelay(home: Home, stop: AbortSignal): Promise<void> {
  const { setup, keeper } = readServer(home)
  const { server, tls } = addressOf(setup)
  const program = PLACES.map((place) => findProgram(place, process.env)).find(Boolean)
  if (!program)
    throw new Refusal(
      'not-found',
      'nats-server is not found. Install it: sudo apt install nats-server',
    )
  const config = home.relayFile('nats-server.conf')
  const child = spawn('/bin/sh', ['-c', LIFELINE, 'sh', program, '--config', config], {
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  })
  const exited = once(child, 'exit')
  stop.addEventListener('abort', () => child.kill('SIGINT'))

  const { host, port } = hostAndPort(setup.listen)
  const own = `${{ '0.0.0.0': '127.0.0.1', '[::]': '[::1]' }[host] ?? host}:${port}`
  const open = (tries: number): ReturnType<typeof connect> =>
    connect({
      servers: own,
      reconnect: false,
      authenticator: nkeyAuthenticator(new TextEncoder().encode(keeper.seed)),
      // Its own child, on an address of this machine that the certificate need not name.
      tls: tls ? ({ rejectUnauthorized: false } as object) : null,
    }).catch((error: unknown) =>
      tries > 0 ? sleep(START.everyMs).then(() => open(tries - 1)) : Promise.reject(error),
    )
  let started = false
  let changed = false
  const apply = chore(
    async () => {
      // Only once it listens: before that, the signal would end it.
      const nats = await open(START.tries)
      const machines = Object.keys(readServer(home).users)
      try {
        if (changed) child.kill('SIGHUP')
        await furnish(nats, machines)
      } finally {
        await nats.close()
      }
      console.log(
        `${started ? 'Now' : `The relay listens on ${server}`} for: ${machines.join(', ')}`,
      )
      started = true
    },
    (error) => {
      console.error(`Cannot set up the relay yet: ${messageOf(error)}`)
      return true
    },
  )
  new Watches(() => {
    changed = true
    apply()
  }).entry(config)
  apply()

  const [status, signal] = await exited
  if (!stop.aborted)
    throw new Error(
      `nats-server ended ${signal ? `by ${signal}` : `with status ${status}`}. Its log is above.`,
    )
}
