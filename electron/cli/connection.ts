import type { Peer } from '#shared/peer'
import { Client } from '#shared/protocol/client'
import { withPulse } from '#shared/protocol/pulse'
import { Refusal } from '#shared/refusal'
import { patience } from '#shared/time/patience'
import { resolveHome } from '../engine/home'
import { connectToEngine } from '../engine/server/socket-link'

/** As long as a connection may take, so a command fails alike whenever its engine freezes. */
const SILENCE_MS = 15_000
/** A person at a terminal is told after this long why nothing happens. */
const SLOW_MS = 2000

export async function withEngine<T>(job: (engine: Client) => Promise<T>): Promise<T> {
  const home = resolveHome(process.env)
  const connected = patience(SLOW_MS, () => {
    if (process.stderr.isTTY) console.error('Waiting for the engine to answer…')
  })
  const link = await connectToEngine(home).finally(connected)
  const frozen = (): Refusal =>
    new Refusal(
      'failed',
      `The engine has stopped answering. Its pid is in ${home.runFile('engine.pid')}; ending it leaves the peers running. Once it is back, check what was done.`,
    )
  const engine = new Client(withPulse(link, SILENCE_MS, frozen))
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
  return withEngine(async (engine) => job(engine, await fetchPeer(engine, name)))
}

export async function fetchPeer(engine: Client, name: string): Promise<Peer> {
  return peerNamed(name, await engine.call('peer.list', {}))
}

export function peerNamed<T extends Pick<Peer, 'name'>>(name: string, peers: T[]): T {
  const peer = peers.find((candidate) => candidate.name === name)
  if (peer) return peer
  throw new Refusal('not-found', `There is no peer named ${name}. List them with: muster ls`)
}
