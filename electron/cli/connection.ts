import type { Peer } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { Refusal } from '#shared/refusal'
import { resolveHome } from '../engine/home'
import { connectToEngine } from '../engine/server/socket-link'

export async function withEngine<T>(job: (engine: Client) => Promise<T>): Promise<T> {
  const engine = new Client(await connectToEngine(resolveHome(process.env)))
  try {
    return await job(engine)
  } finally {
    engine.close()
  }
}

/** People use names; the protocol uses ids. */
export function withPeer<T>(
  name: string,
  job: (engine: Client, peer: Peer) => Promise<T>,
): Promise<T> {
  return withEngine(async (engine) =>
    job(engine, peerNamed(name, await engine.call('peer.list', {}))),
  )
}

export function peerNamed<T extends Pick<Peer, 'name'>>(name: string, peers: T[]): T {
  const peer = peers.find((candidate) => candidate.name === name)
  if (peer) return peer
  throw new Refusal('not-found', `There is no peer named ${name}. List them with: muster ls`)
}
