import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { jetstream } from '@nats-io/jetstream'
import { connect, nkeyAuthenticator } from '@nats-io/transport-node'
import { Client } from '#shared/protocol/client'
import { linkOver } from '../../electron/engine/server/socket-link'
import { expectRefusal, started } from '../cli/fleet'
import { connect as openSocket } from '../cli/protocol'
import { IN_LONG_RUN, LONG } from '../harness/size'
import { expect, test } from '../harness/test'
import { connectAsOwner } from '../world/engine'
import { signal, untilEnded } from '../world/processes'
import { addHost, initRelay, program, untilOnRelay } from './machines'

const COUNT = LONG ? 1000 : 100

const credentialFile = ({ sandbox }) => join(sandbox.musterHome, 'relay', 'credential.json')

/** A host's own connection to the relay, as a program there could make it. */
function connectWith({ seed, place }) {
  const authenticator = nkeyAuthenticator(new TextEncoder().encode(seed))
  const inboxPrefix = `_INBOX_${place.name}`
  return connect({ servers: place.server, authenticator, inboxPrefix, reconnect: false })
}

test(`with no console, ${COUNT} messages cross once each while the relay is killed and restarted`, async ({
  sandbox,
}) => {
  const engine = await sandbox.serve()
  const [east, west] = await Promise.all([addHost(sandbox, 'east'), addHost(sandbox, 'west')])
  await Promise.all([east.workspace('app'), west.workspace('app')])
  const ada = await started(
    east.add('ada', 'app', ...program('echo $MUSTER_PEER_TOKEN > token; exec cat')),
  )
  const run = await initRelay(sandbox, west)
  let relay = await run()
  await Promise.all([east, west].map((host) => untilOnRelay(host.sandbox)))
  await engine.stop()

  // The registry crosses the relay too.
  const cwd = west.sandbox.home
  await west.call('peer.add', { name: 'bob', runtime: 'command', cwd, args: ['cat'] })
  await expect
    .poll(async () => (await east.call('mail.parties')).map(({ name }) => name))
    .toContain('west/bob')
  const token = readFileSync(ada.file('token'), 'utf8').trim()
  const asAda = new Client(
    linkOver(await openSocket(east.sandbox, { authorization: `Bearer ${token}` })),
  )
  const onWest = await connectAsOwner(west.sandbox.env)
  const bodies = Array.from({ length: COUNT }, (_, index) => `message ${index}`)
  const arrived = []
  const take = async () => {
    for (;;) {
      const claim = await onWest.call('mailbox.claim', { mailbox: 'bob' })
      if (!claim) return arrived.length
      arrived.push(claim.message.body)
      await onWest.call('mailbox.ack', { token: claim.token })
    }
  }
  for (const [index, body] of bodies.entries()) {
    await asAda.call('mail.send', { to: ['west/bob'], body })
    const step = index % (COUNT / 2)
    if (step === COUNT / 5) signal(relay.pid, 'SIGKILL')
    if (step === (COUNT * 3) / 10) {
      await untilEnded(relay.pid)
      relay = await run()
      await untilOnRelay(east.sandbox)
    }
    if (index % 20 === 0) await take()
  }
  await expect.poll(take, { timeout: 120_000 }).toBeGreaterThanOrEqual(COUNT)
  const statuses = async () => (await asAda.call('mail.list', {})).map(({ status }) => status)
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(bodies.map(() => 'delivered'))
  await take()
  expect(arrived).toEqual(bodies)
  asAda.close()
  onWest.close()
})

test('a host reads only its own mail, sends only as itself, and is refused once revoked', async ({
  sandbox,
}) => {
  await sandbox.serve()
  const east = await addHost(sandbox, 'east')
  await (await initRelay(sandbox))()
  await untilOnRelay(east.sandbox)
  expect(statSync(credentialFile(east)).mode & 0o777).toBe(0o600)
  const credential = JSON.parse(readFileSync(credentialFile(east), 'utf8'))
  expect(readFileSync(join(sandbox.musterHome, 'relay', 'nats-server.conf'), 'utf8')).not.toContain(
    credential.seed,
  )

  const nats = await connectWith(credential)
  const stream = jetstream(nats)
  await stream.publish('mail.console.east', 'its own subject')
  for (const subject of ['mail.east.console', 'roll.console', 'job.console.w.console'])
    await expect(stream.publish(subject, '{}')).rejects.toThrow(/permission/i)
  await expect(stream.consumers.get('MAIL', 'console')).rejects.toThrow(/permission/i)
  for (const subject of ['mail.console.*', '_INBOX_console.>'])
    await expect(nats.subscribe(subject)[Symbol.asyncIterator]().next()).rejects.toThrow(
      /permission/i,
    )

  await sandbox.json(['relay', 'revoke', 'east'])
  await nats.closed()
  await expect(connectWith(credential)).rejects.toThrow(/authorization/i)
  await sandbox.json(['relay', 'admit', 'east'])
  await untilOnRelay(east.sandbox)
  await expect(connectWith(credential)).rejects.toThrow(/authorization/i)
})

test('beyond loopback the relay needs TLS, and works with it', IN_LONG_RUN, async ({ sandbox }) => {
  await sandbox.serve()
  expectRefusal(await sandbox.muster(['relay', 'run']), /No relay is set up/)
  expectRefusal(
    await sandbox.muster(['relay', 'init', '--listen', 'relay.invalid:4222']),
    /needs TLS/,
  )
  await sandbox.run('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    'key.pem',
    '-out',
    'cert.pem',
    '-subj',
    '/CN=relay',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
  ])
  const east = await addHost(sandbox, 'east')
  const run = await initRelay(
    sandbox,
    null,
    '--cert',
    'cert.pem',
    '--key',
    'key.pem',
    '--ca',
    'cert.pem',
  )
  await east.workspace('app')
  await east.add('bob', 'app', ...program('cat'))
  await sandbox.json(['send', 'east/bob'], { input: 'Sealed' })
  expect((await sandbox.muster(['relay'])).stdout).toContain('east does not reach the relay')
  expect((await sandbox.json(['host', 'check', 'east'])).at(-1)).toMatchObject({
    name: 'relay',
    status: 'warn',
  })
  await run()
  const waiting = async () =>
    (await east.call('mailbox.peek', { mailbox: 'bob' })).map(({ body }) => body)
  await expect.poll(waiting).toEqual(['Sealed'])
  expect(await east.call('relay.status')).toMatchObject({ tls: true, connected: true })
  await sandbox.json(['relay', 'off'])
  await sandbox.json(['send', 'east/bob'], { input: 'Forwarded' })
  await expect.poll(waiting).toEqual(['Sealed', 'Forwarded'])
})
