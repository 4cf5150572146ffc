import { z } from 'zod'
import { PeerId } from '../peer'
import { type Refusal, RefusalCode } from '../refusal'

/** Raised only by a change that an older client could not follow. */
export const PROTOCOL_VERSION = 1

/** Typed keys are small; anything large is a paste, which has a command of its own. */
export const MAX_INPUT_BYTES = 64 * 1024

const Bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'not bytes')

export const ClientFrame = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('call'),
    id: z.number(),
    /** The machine whose engine should answer. Left out, the one at the end of this link. */
    host: z.string().optional(),
    name: z.string(),
    params: z.unknown().optional(),
  }),
  z.object({
    type: z.literal('input'),
    peer: PeerId,
    data: Bytes.refine((data) => data.length <= MAX_INPUT_BYTES),
  }),
  /** Says that this many more bytes of a watch's snapshots and output have been parsed. */
  z.object({ type: z.literal('ack'), watch: z.number(), bytes: z.number().nonnegative() }),
])
export type ClientFrame = z.infer<typeof ClientFrame>

export const EngineFrame = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), id: z.number(), value: z.unknown().optional() }),
  z.object({ type: z.literal('error'), id: z.number(), code: RefusalCode, message: z.string() }),
  z.object({ type: z.literal('event'), name: z.string(), payload: z.unknown() }),
  /** Rebuilds the pane when written to a reset terminal of this size. */
  z.object({
    type: z.literal('snapshot'),
    watch: z.number(),
    cols: z.number(),
    rows: z.number(),
    /** False for the last screen of a peer that no longer runs, which may be empty. */
    live: z.boolean(),
    data: Bytes,
  }),
  z.object({ type: z.literal('output'), watch: z.number(), data: Bytes }),
])
export type EngineFrame = z.infer<typeof EngineFrame>
export type PaneFrame = Extract<EngineFrame, { watch: number }>

/** The client's end of anything that carries frames in order: IPC, a socket, a function call. */
export interface Link {
  send(frame: ClientFrame): void
  /** A link has one listener. `closed` is called at most once, with the engine's reason if it gave one. */
  listen(listener: { frame(frame: EngineFrame): void; closed(refusal?: Refusal): void }): void
  close(): void
}
