import type { RawData } from 'ws'
import { parseBoundedJson } from '#shared/json'
import { PROTOCOL_VERSION } from '#shared/protocol/frames'
import { MAX_CALL_VALUES } from './bounds'

export const PROTOCOL_PATH = `/v${PROTOCOL_VERSION}`
/** Scripts of running peers keep the paths that they were launched with, so these never change. */
export const HOOK_PATH = '/v1/hook/'
export const MCP_PATH = '/v1/mcp'
/** The client's own pid, by which the engine sees whether it runs under a peer. */
export const PID_HEADER = 'x-muster-pid'
/** The namespace in which that pid counts. */
export const PID_SPACE_HEADER = 'x-muster-pid-space'
/** With a router's credential: the id of its device that this connection is for. */
export const DEVICE_HEADER = 'x-muster-device'
/** A peer's own credential, which the CLI prefers to the owner's. */
export const TOKEN_VARIABLE = 'MUSTER_PEER_TOKEN'

const LF = 0x0a

/** A frame is a text message of JSON. One with bytes is binary: that JSON, a line feed, the bytes. */
export function encodeFrame(frame: { type: string; data?: Uint8Array }): string | Buffer {
  if (!frame.data) return JSON.stringify(frame)
  const { data, ...fields } = frame
  const json = JSON.stringify(fields)
  const end = Buffer.byteLength(json)
  const bytes = Buffer.allocUnsafe(end + 1 + data.length)
  bytes.write(json)
  bytes[end] = LF
  bytes.set(data, end + 1)
  return bytes
}

/** Throws if it is not JSON. Its shape is for the receiver to check. */
export function decodeFrame(
  message: RawData,
  binary: boolean,
  parse: (json: string) => unknown = JSON.parse,
): unknown {
  const bytes = bytesOf(message)
  if (!binary) return parse(bytes.toString())
  const end = bytes.indexOf(LF)
  const fields = parse(bytes.toString('utf8', 0, end))
  if (typeof fields !== 'object' || !fields) throw new SyntaxError('A frame is an object.')
  // A copy, because IPC would carry the whole of a buffer that a view is cut from.
  return Object.assign(fields, { data: new Uint8Array(bytes.subarray(end + 1)) })
}

/** An engine's answer may be a list of any length, but a client is held to the limits on JSON. */
export function decodeClientFrame(message: RawData, binary: boolean): unknown {
  return decodeFrame(message, binary, (json) => parseBoundedJson(json, MAX_CALL_VALUES))
}

export function bytesOf(message: RawData): Buffer {
  if (Buffer.isBuffer(message)) return message
  return Array.isArray(message) ? Buffer.concat(message) : Buffer.from(message)
}
