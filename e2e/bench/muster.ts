import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '#shared/protocol/client'
import { ROOT } from '../../scripts/setup/project.mjs'
import type { Sandbox } from '../harness/sandbox'
import { connectAsOwner } from '../world/engine'
import { type Kind, programOf } from './programs'
import { BenchWindow, BOUNDS, ON_SCREEN } from './window'

const STARTED_AT_ONCE = 4
const RETRY_MS = 50
const RETRIES = 1200

export const peerName = (index: number): string => `peer-${index}`

/** The real app with its default settings, but that closing it leaves no engine behind. */
export function openMuster(sandbox: Sandbox): Promise<BenchWindow> {
  const folder = join(sandbox.musterHome, 'window')
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) {
    writeFileSync(join(folder, 'place.json'), JSON.stringify({ bounds: BOUNDS, maximized: false }))
    writeFileSync(join(sandbox.musterHome, 'settings.json'), JSON.stringify({ onQuit: 'leave' }))
  }
  return BenchWindow.open(sandbox, ROOT)
}

/** As the owner. It waits for an engine that is still starting. */
export async function withEngine<T>(
  sandbox: Sandbox,
  body: (engine: Client) => Promise<T>,
): Promise<T> {
  const connect = async (tries: number): Promise<Client> => {
    try {
      return await connectAsOwner(sandbox.env)
    } catch (error) {
      if (tries === 0) throw error
      await sleep(RETRY_MS)
      return connect(tries - 1)
    }
  }
  const engine = await connect(RETRIES)
  return body(engine).finally(() => engine.close())
}

/** An open window with a running `command` peer of each kind, named by `peerName`. */
export async function openFleet(sandbox: Sandbox, kinds: readonly Kind[]): Promise<BenchWindow> {
  // A tile keeps its first size, which would depend on how many peers the window knew by then.
  const serving = await sandbox.serve()
  const waiting: string[] = []
  await withEngine(sandbox, async (engine) => {
    for (const [index, kind] of kinds.entries()) {
      const config = { name: peerName(index), cwd: sandbox.home, args: programOf(sandbox, kind) }
      waiting.push((await engine.call('peer.add', { ...config, runtime: 'command' })).id)
    }
  })
  await serving.stop()
  const window = await openMuster(sandbox)
  await withEngine(sandbox, async (engine) => {
    const startEach = async (): Promise<void> => {
      for (let peer = waiting.shift(); peer; peer = waiting.shift()) {
        await engine.call('peer.start', { peer })
      }
    }
    await Promise.all(Array.from({ length: STARTED_AT_ONCE }, startEach))
  })
  await untilOnScreen(window, kinds.length)
  return window
}

/** Waits for a screenful of a fleet of this size, and makes sure that it is nine and no fewer. */
export async function untilOnScreen(window: BenchWindow, peers: number): Promise<void> {
  const wanted = Math.min(peers, ON_SCREEN)
  await window.untilShown(wanted)
  const { length } = await window.inView()
  if (length < wanted) throw new Error(`Only ${length} terminals are on screen, not ${wanted}.`)
}

export function fleetOf(count: number, kind: Kind): Kind[] {
  return Array.from({ length: count }, () => kind)
}
