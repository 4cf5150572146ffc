import { dirname } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { SETTLE_MS, Watches } from '../files/watch'
import type { Fleet } from '../fleet/fleet'
import type { PeerRecord } from '../fleet/record'
import { launchEnvPath, readLaunchEnv, standingOf } from './acceptance'

/** Marks each imported peer with how its `launch.env` stands. Returns the way to stop. */
export function followLaunchEnvs(fleet: Fleet): () => void {
  const followed = new Map<string, { inputs: string; stop(): void }>()
  const forget = (peer: string): void => {
    followed.get(peer)?.stop()
    followed.delete(peer)
  }
  const look = (peer: string): void => {
    forget(peer)
    const record = fleet.get(peer)
    const { config, env, imported } = record
    if (!imported) return
    let timer: NodeJS.Timeout | undefined
    const watches = new Watches(() => {
      timer ??= setTimeout(() => look(peer), SETTLE_MS)
    })
    const stop = (): void => {
      clearTimeout(timer)
      watches.close()
    }
    followed.set(peer, { inputs: inputsOf(record), stop })
    // Before reading, so that nothing slips between. Any folder on the way may be swapped for another.
    const path = launchEnvPath(config)
    for (let step = path; step !== config.cwd; step = dirname(step)) watches.entry(step)
    watches.entry(destinationOf(path))
    const launchEnv = standingOf({ config, env, imported }, readLaunchEnv(config))
    fleet.annotate(peer, { launchEnv })
  }
  const changed = (peer: string): void => {
    const record = fleet.get(peer)
    if (record.imported && followed.get(peer)?.inputs !== inputsOf(record)) look(peer)
  }

  fleet.on('changed', changed).on('removed', forget)
  for (const { id } of fleet.all()) changed(id)
  return () => {
    fleet.off('changed', changed)
    for (const peer of followed.keys()) forget(peer)
  }
}

function inputsOf({ config, imported }: PeerRecord): string {
  return JSON.stringify([config.cwd, imported?.accepted?.digest])
}
