import { isDeepStrictEqual } from 'node:util'
import type { Core } from '../core'
import type { Outbox } from '../mail/outbox'
import type { Membership } from '../members/membership'
import { carryOverRelay } from './carriage'
import { Relay } from './relay'

/** It loads TLS, which a start should not wait for. */
const serverFiles = (): Promise<typeof import('./server-files')> => import('./server-files')

export function serveRelay(
  { hub, home, notices, onClose }: Core,
  membership: Membership,
  outbox: Outbox,
): Relay {
  const relay = new Relay(home.relayFile('credential.json'), membership, notices.add)
  onClose(() => relay.close())
  carryOverRelay(relay, membership, outbox)
  relay.on('changed', () => hub.broadcast('relay.changed', {}))

  hub.handle('relay.status', () => relay.status)
  hub.handle('relay.keys', ({ fresh }) => relay.keys(fresh))
  hub.handle('relay.join', ({ place }) => relay.join(place))
  hub.handle('relay.init', async (setup) => ({
    ...(await (await serverFiles()).initServer(home, setup)),
    file: home.relayFile('nats-server.conf'),
  }))
  hub.handle('relay.users', async ({ users }) => {
    const { readServer, writeServer } = await serverFiles()
    const server = readServer(home)
    if (!isDeepStrictEqual(server.users, users)) writeServer(home, { ...server, users })
  })
  return relay
}
