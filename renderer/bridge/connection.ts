import { useSyncExternalStore } from 'react'
import { Client } from '#shared/protocol/client'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { messageOf, Refusal } from '#shared/refusal'
import { openIpcLink } from './ipc-link'

/** Without a client, `reason` says why; it is null while a connection is still being tried. */
type ClientListener = (client: Client | null, reason: string | null) => void

/** How long the owner's fix, such as freeing the disk, takes to be noticed. */
const RETRY_MS = 2000

const listeners = new Set<ClientListener>()
let client: Client | null = null
let reason: string | null = null

function publish(next: Client | null, why: string | null): void {
  if (next === client && why === reason) return
  client = next
  reason = why
  for (const listener of [...listeners]) listener(client, reason)
}

async function stayConnected(): Promise<never> {
  for (;;) {
    try {
      const connected = new Client(await openIpcLink())
      publish(connected, null)
      await connected.closed
      publish(null, null)
    } catch (error) {
      publish(null, messageOf(error))
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
    }
  }
}

void stayConnected()

function subscribe(listener: ClientListener): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Calls the listener now and at each change. Every connection has a new client. */
export function onClient(listener: ClientListener): () => void {
  listener(client, reason)
  return subscribe(listener)
}

export function useClient(): Client | null {
  return useSyncExternalStore(subscribe, () => client)
}

export const engine = {
  call<N extends CommandName>(name: N, params: Params<N>, host?: string): Promise<Result<N>> {
    if (client) return client.call(name, params, host)
    return Promise.reject(new Refusal('no-engine', reason ?? 'Still connecting to the engine.'))
  },
}
