import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '#shared/protocol/client'
import { isRefusal } from '#shared/refusal'
import { connectAsOwner } from '../world/engine'
import type { Environment } from '../world/environment'
import { AGENTS, PROGRAMS } from './cast'

const RETRY_MS = 50
const PATIENCE_MS = 60_000

/** Waits for the engine that the demo's window hosts. */
export async function joinEngine(env: Environment, signal: AbortSignal): Promise<Client> {
  for (let waited = 0; waited < PATIENCE_MS; waited += RETRY_MS) {
    try {
      return await connectAsOwner(env)
    } catch (error) {
      if (!isRefusal(error, 'no-engine')) throw error
    }
    await sleep(RETRY_MS, undefined, { signal })
  }
  throw new Error("The demo's window did not start its engine.")
}

/** Adds the whole cast, so that the grid is laid out once, and then starts everyone. */
export async function musterCast(
  client: Client,
  folderOf: (branch: string) => string,
): Promise<void> {
  const cast = [
    ...AGENTS.map((agent) => ({ ...agent, args: [] })),
    ...PROGRAMS.map((program) => ({ ...program, runtime: 'command', task: undefined })),
  ]
  const trust = { folder: true, mcp: false, imports: false }
  const starts = []
  for (const { name, description, runtime, branch, args, task } of cast) {
    const cwd = folderOf(branch)
    const promptMode = runtime === 'command' ? 'none' : 'append'
    const config = { name, description, runtime, cwd, args, trust }
    const { id } = await client.call('peer.add', { ...config, promptMode })
    starts.push({ peer: id, task })
  }
  await Promise.all(starts.map((start) => client.call('peer.start', start)))
}
