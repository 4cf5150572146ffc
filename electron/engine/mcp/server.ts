import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  McpServer,
  parseJSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/server'
import { VERSION } from '../build'
import { registerDeskTools } from './desk-tools'
import { registerJobTools } from './job-tools'
import { SERVER_NAME } from './name'
import { registerScheduleTools } from './schedule-tools'
import { INSTRUCTIONS, registerTools, type ToolUser } from './tools'

/** Null for a message that is due no answer. Throws if it is no message at all. */
export function requestIn(json: unknown): JSONRPCMessage | null {
  const message = parseJSONRPCMessage(json)
  return isJSONRPCRequest(message) ? message : null
}

/** Answers one request with a server that lives for no longer, so that an engine holds no state. */
export async function answer(request: JSONRPCMessage, user: ToolUser): Promise<JSONRPCMessage> {
  const server = new McpServer(
    { name: SERVER_NAME, version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  )
  registerTools(server, user)
  if (user.seated) registerDeskTools(server, user)
  if (user.schedules) registerScheduleTools(server, user)
  if (user.jobs) registerJobTools(server, user)
  const answered = new Promise<JSONRPCMessage>((resolve, reject) => {
    const transport: Transport = {
      start: async () => {},
      close: async () => {},
      send: async (message) => {
        if (!('method' in message)) resolve(message)
      },
    }
    server.connect(transport).then(() => transport.onmessage?.(request), reject)
  })
  return answered.finally(() => server.close())
}
