import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { isRunning } from '#shared/peer'
import type { Home } from '../engine/home'
import { withoutInheritedDescriptors } from '../engine/processes/descriptors'
import type { EngineSeat } from './engine-seat'
import type { OwnClient } from './own-client'
import { planQuit, type QuitPlan } from './quit-plan'

interface Leaving {
  seat: EngineSeat
  own: OwnClient
  home: Home
  dist: string
  demo: boolean
}

/** Does with the fleet what the owner chose for quitting. */
export async function leaveFleet({ seat, own, home, dist, demo }: Leaving): Promise<void> {
  const shutDown = seat.left
  seat.leave()
  let plan: QuitPlan | null = null
  try {
    if (!shutDown) plan = await settlePeers(own, demo)
    if (plan?.background === 'end') await own.call('engine.shutdown', {})
  } finally {
    await seat.close()
  }
  // An AppImage's files are unmounted as its window ends, so no engine could go on from them.
  if (plan?.background === 'start' && !process.execPath.includes('/.mount_'))
    await startBackgroundEngine(home, dist)
}

async function settlePeers(own: OwnClient, demo: boolean): Promise<QuitPlan> {
  const [{ host }, { onQuit }, peers] = await Promise.all([
    own.call('engine.info', {}),
    own.call('settings.get', {}),
    own.call('peer.list', {}),
  ])
  const running = peers.filter((peer) => isRunning(peer.status))
  const plan = planQuit({ host, onQuit, runningPeers: running.length, demo })
  if (plan.sleepPeers) await own.call('engine.windDown', {})
  return plan
}

async function startBackgroundEngine(home: Home, dist: string): Promise<void> {
  const log = openSync(join(home.root, 'serve.log'), 'w', 0o600)
  try {
    const args = [join(dist, 'serve.js'), '--background']
    const engine = spawn(...withoutInheritedDescriptors(process.execPath, args), {
      cwd: home.root,
      env: { ...process.env, MUSTER_HOME: home.root, ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
      stdio: ['ignore', log, log],
    })
    await once(engine, 'spawn')
    engine.unref()
  } finally {
    closeSync(log)
  }
}
