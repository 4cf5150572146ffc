import { Client } from '#shared/protocol/client'
import { resolveHome } from '../../electron/engine/home'
import { connectToEngine } from '../../electron/engine/server/socket-link'
import type { Environment } from './environment'

/** A new connection to the engine of this environment's `MUSTER_HOME`. */
export async function connectAsOwner(env: Environment): Promise<Client> {
  return new Client(await connectToEngine(resolveHome(env)))
}
