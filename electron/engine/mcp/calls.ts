import { deserializeMessage, isJSONRPCRequest } from '@modelcontextprotocol/server'
import { Client } from '#shared/protocol/client'
import type { Core } from '../core'
import { directLink } from '../server/direct-link'
import { answer } from './server'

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
  { router, fleet }: Pick<Core, 'router' | 'fleet'>,
  { peer, line, key }: McpCall,
): Promise<string> {
  const request = deserializeMessage(line)
  if (!isJSONRPCRequest(request)) return ''
  const engine = new Client(directLink(router, { role: 'peer', peer }))
  const user = { engine, peer, cwd: fleet.get(peer).config.cwd, key }
  return JSON.stringify(await answer(request, user).finally(() => engine.close()))
}
