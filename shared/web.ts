import { z } from 'zod'
import { Device } from './router'

// Between the web router and its page.

export const PAIR_PATH = '/pair'
export const SOCKET_PATH = '/socket'
/** A pairing link ends with this and the code. No server or proxy is sent that part. */
export const PAIR_FRAGMENT = '#pair='
/** A page can set no header on a WebSocket, so it offers this subprotocol and then its token. */
export const SUBPROTOCOL = 'muster.v1'

export const PairRequest = z.object({ code: z.string().max(100), name: Device.shape.name })
export const PairReply = z.object({ token: z.string() })

/** A page cannot read why a handshake failed, but it can read why its socket was closed. */
export const CLOSED = { unpaired: 4401, noEngine: 4503 }
