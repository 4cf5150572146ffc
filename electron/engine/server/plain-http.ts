import type { IncomingMessage, ServerResponse } from 'node:http'
import { messageOf, Refusal } from '#shared/refusal'
import type { McpCall } from '../mcp/calls'
import type { Credentials } from './credentials'
import { HOOK_PATH, MCP_PATH } from './wire'

/** The largest message, with every character escaped, fits. */
const MAX_MCP_BYTES = 4 * 1024 * 1024

export interface PlainHttp {
  credentials: Credentials
  serveHook(peer: string, path: string, signal: AbortSignal): Promise<string>
  serveMcp(call: McpCall): Promise<string>
}

/** Answers what a peer's shell scripts send with curl: its hooks, and its MCP bridge. */
export async function servePlainHttp(
  { credentials, serveHook, serveMcp }: PlainHttp,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController()
  response.once('close', () => gone.abort())
  try {
    const caller = await credentials.identify(request.headers)
    const url = request.url ?? ''
    if (caller.role === 'peer' && url === MCP_PATH) {
      const key = request.headersDistinct['idempotency-key']?.[0]
      response.end(await serveMcp({ peer: caller.peer, line: await bodyOf(request), key }))
    } else if (caller.role === 'peer' && url.startsWith(HOOK_PATH)) {
      request.resume()
      response.end(await serveHook(caller.peer, url.slice(HOOK_PATH.length), gone.signal))
    } else {
      throw new Refusal('forbidden', "Plain HTTP is only for a peer's hooks and tools.")
    }
  } catch (error) {
    const forbidden = error instanceof Refusal && error.code === 'forbidden'
    response.writeHead(forbidden ? 403 : 503).end(messageOf(error))
  }
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  // Read to its end, since a client that is cut off would take that for a lost engine.
  for await (const chunk of request) {
    size += chunk.length
    if (size <= MAX_MCP_BYTES) chunks.push(chunk)
  }
  if (size > MAX_MCP_BYTES) throw new Refusal('invalid', 'The call is over 4 MB.')
  return Buffer.concat(chunks).toString()
}
