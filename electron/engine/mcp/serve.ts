import {
  deserializeMessage,
  isJSONRPCRequest,
  type JSONRPCMessage,
  McpServer,
  type Transport,
} from '@modelcontextprotocol/server'
import { Client } from '#shared/protocol/client'
import { VERSION } from '../build'
import type { Core } from '../core'
import { directLink } from '../server/direct-link'
import { SERVER_NAME } from './bridge'
import { INSTRUCTIONS, registerTools } from './tools'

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
  const server = new McpServer(
    { name: SERVER_NAME, version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  )
  registerTools(server, { engine, peer, cwd: fleet.get(peer).config.cwd, key })
  try {
    return JSON.stringify(await exchange(server, request))
  } finally {
    engine.close()
    await server.close()
  }
}

function exchange(server: McpServer, request: JSONRPCMessage): Promise<JSONRPCMessage> {
  return new Promise((resolve, reject) => {
    const transport: Transport = {
      start: async () => {},
      close: async () => {},
      send: async (message) => {
        if (!('method' in message)) resolve(message)
      },
    }
    server.connect(transport).then(() => transport.onmessage?.(request), reject)
  })
}
