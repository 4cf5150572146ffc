import { parseBoundedJson } from '#shared/json'
import { Client } from '#shared/protocol/client'
import type { Core } from '../core'
import { MAX_CALL_VALUES } from '../server/bounds'
import { directLink } from '../server/direct-link'
import { offeredTo } from './offered'

export interface McpCall {
  peer: string
  /** One JSON-RPC message. */
  line: string
  /** The same on every try of one call. */
  key: string | undefined
}

/**
 * Answers one line from a peer's bridge, with an empty string where no answer is due. The tools
 * call the protocol as that peer, so they can do no more than its credential could.
 */
export async function serveMcp(
  { hub, fleet, home }: Pick<Core, 'hub' | 'fleet' | 'home'>,
  { peer, line, key }: McpCall,
): Promise<string> {
  // The library behind it is a quarter of the engine's code, and a start has no use for it.
  const { answer, requestIn } = await import('./server')
  const request = requestIn(parseBoundedJson(line, MAX_CALL_VALUES))
  if (!request) return ''
  const engine = new Client(directLink(hub, { role: 'peer', peer }))
  const record = fleet.get(peer)
  const user = { engine, peer, key, config: record.config, ...offeredTo(record, fleet, home) }
  return JSON.stringify(await answer(request, user).finally(() => engine.close()))
}
