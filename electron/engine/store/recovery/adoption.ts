import { adapters } from '#adapters/registry'
import { sha256 } from '#adapters/sha256'
import { DEFAULT_CONFIG, PeerConfig, PeerName } from '#shared/peer'
import { newRecord, type PeerRecord } from '../../fleet/record'
import { newId } from '../../ids'
import { NO_VITALS } from '../../lifecycle/vitals'
import type { Guest } from '../../mail/guests'
import { TOKEN_VARIABLE } from '../../server/wire'
import type { Sighting } from './strays'

/** It may have been started with its bypass flag, so it must not be shown as gated. */
const UNKNOWN_MODE = 'unknown'

interface Adoption {
  peers: PeerRecord[]
  /** The names of those that had no record. */
  guessed: string[]
}

function credentialOf({ env }: Sighting): string {
  const token = env[TOKEN_VARIABLE]
  return token ? sha256(token) : ''
}

/**
 * Makes the records agree with what is seen to run. A program has a say in nothing but its own name,
 * folder and credential, and gets none of those that is another's. With no record, it gets the
 * defaults: gated, with no trust, role, grant or variable.
 */
export function adopt(records: PeerRecord[], guests: Guest[], sightings: Sighting[]): Adoption {
  const peers = new Map(records.map((record) => [record.id, record]))
  const guessed: string[] = []
  for (const seen of sightings) {
    const known = peers.get(seen.id)
    const all = [...peers.values()]
    const names = [...all.map(({ config }) => config.name), ...guests.map(({ name }) => name)]
    const position = Math.max(-1, ...all.map((peer) => peer.position)) + 1
    const record = known ?? guess(seen, names, position)
    if (!record) continue
    const credential = credentialOf(seen)
    if (record.launch && (record.launch.credential === credential || credential === '')) continue
    const others = [
      ...records.filter(({ id }) => id !== seen.id).map(({ launch }) => launch?.credential),
      ...sightings.filter((other) => other !== seen).map(credentialOf),
      ...guests.map((guest) => guest.credential),
    ]
    const agent = adapters.some(
      ({ runtime }) => runtime.id === record.config.runtime && runtime.kind === 'agent',
    )
    peers.set(seen.id, {
      ...record,
      status: { state: 'live', pid: seen.pid, activity: 'unknown', detail: null },
      vitals: NO_VITALS,
      launch: {
        id: newId('l'),
        credential: others.includes(credential) ? '' : credential,
        fingerprint: '',
        leniency: agent ? UNKNOWN_MODE : null,
        prompt: null,
        reloadWanted: false,
      },
    })
    if (!known) guessed.push(record.config.name)
  }
  return { peers: [...peers.values()], guessed }
}

function guess(
  { id, env, argv, cwd }: Sighting,
  taken: string[],
  position: number,
): PeerRecord | null {
  // A program can empty its environment, and an agent does not.
  const { runtime } =
    adapters.find((adapter) => adapter.runtime.id === env.PEER_RUNTIME) ??
    adapters.find((adapter) => adapter.runtime.kind === 'program') ??
    {}
  const wanted = PeerName.safeParse(env.PEER_PERSONALITY).data
  const name = wanted && !taken.includes(wanted) ? wanted : `found-${id.slice(2)}`
  const args = runtime?.kind === 'program' ? argv : []
  const config = PeerConfig.safeParse({ ...DEFAULT_CONFIG, name, runtime: runtime?.id, cwd, args })
  return config.success ? { ...newRecord(id, position), config: config.data } : null
}
