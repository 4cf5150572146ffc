import type { IncomingMessage, ServerResponse } from 'node:http'
import { isRefusal, messageOf, Refusal } from '#shared/refusal'
import type { McpCall } from '../mcp/calls'
import { MAX_REQUEST_BYTES, megabytes } from './bounds'
import type { Credentials } from './credentials'
import type { Doorway } from './doorway'
import { HOOK_PATH, MCP_PATH } from './wire'

export interface PlainHttp {
  credentials: Pick<Credentials, 'identify'>
  serveHook(peer: string, path: string, signal: AbortSignal): Promise<string>
  serveMcp(call: McpCall): Promise<string>
}

class TooLarge extends Refusal {
  constructor() {
    super('invalid', `The call is over ${megabytes(MAX_REQUEST_BYTES)}.`)
  }
}

/** Answers what a peer's shell scripts send with curl: its hooks, and its MCP bridge. */
export async function servePlainHttp(
  { credentials, serveHook, serveMcp }: PlainHttp,
  doorway: Doorway,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { socket, url = '' } = request
  const gone = new AbortController()
  response.once('close', () => gone.abort())
  try {
    const caller = await credentials.identify(request.headers)
    if (caller.role !== 'peer' || !(url === MCP_PATH || url.startsWith(HOOK_PATH)))
      throw new Refusal('forbidden', "Plain HTTP is only for a peer's hooks and tools.")
    doorway.admit(socket, caller)
    const line = await bodyOf(request)
    doorway.heard(socket)
    // It has been turned away, or has gone.
    if (!socket.writable) return
    const key = request.headersDistinct['idempotency-key']?.[0]
    response.end(
      url === MCP_PATH
        ? await serveMcp({ peer: caller.peer, line, key })
        : await serveHook(caller.peer, url.slice(HOOK_PATH.length), gone.signal),
    )
  } catch (error) {
    const forbidden = isRefusal(error, 'forbidden')
    const status = error instanceof TooLarge ? 413 : forbidden ? 403 : 503
    doorway.turnAway(socket, status, messageOf(error))
  }
}

function bodyOf(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_REQUEST_BYTES) throw new TooLarge()
    // One buffer that doubles, since a chunk of one byte would cost hundreds in a list.
    let body = Buffer.alloc(0)
    let size = 0
    request.on('data', (chunk: Buffer) => {
      const next = size + chunk.length
      if (next > MAX_REQUEST_BYTES) {
        request.pause()
        return reject(new TooLarge())
      }
      if (next > body.length) body = Buffer.concat([body], Math.max(next, 2 * size))
      size += chunk.copy(body, size)
    })
    request.once('end', () => resolve(body.toString('utf8', 0, size)))
    request.once('close', () => reject(new Refusal('failed', 'The request was cut short.')))
  })
}
