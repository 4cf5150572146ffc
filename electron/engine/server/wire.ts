import type { RawData } from 'ws'
import { PROTOCOL_VERSION } from '#shared/protocol/frames'

export const PROTOCOL_PATH = `/v${PROTOCOL_VERSION}`
/** Scripts of running peers keep the paths that they were launched with, so these never change. */
export const HOOK_PATH = '/v1/hook/'
export const MCP_PATH = '/v1/mcp'
/** The client's own pid, by which the engine sees whether it runs under a peer. */
export const PID_HEADER = 'x-muster-pid'
/** The namespace in which that pid counts. */
export const PID_SPACE_HEADER = 'x-muster-pid-space'
/** A peer's own credential, which the CLI prefers to the owner's. */
export const TOKEN_VARIABLE = 'MUSTER_PEER_TOKEN'

/** The largest paste, with every character escaped, fits. */
export const MAX_CLIENT_FRAME_BYTES = 32 * 1024 * 1024

const LF = 0x0a

/** A frame is a text message of JSON. One with bytes is binary: that JSON, a line feed, the bytes. */
export function encodeFrame(frame: { type: string; data?: Uint8Array }): string | Buffer {
  const { data, ...fields } = frame
  const json = JSON.stringify(fields)
  return data ? Buffer.concat([Buffer.from(`${json}\n`), data]) : json
}

/** Throws if it is not JSON. Its shape is for the receiver to check. */
export function decodeFrame(message: RawData, binary: boolean): unknown {
  const bytes = Array.isArray(message) ? Buffer.concat(message) : Buffer.from(message as Uint8Array)
  if (!binary) return JSON.parse(bytes.toString())
  const end = bytes.indexOf(LF)
  // A copy, because IPC would carry the whole of a buffer that a view is cut from.
  return {
    ...JSON.parse(bytes.toString('utf8', 0, end)),
    data: new Uint8Array(bytes.subarray(end + 1)),
  }
}
