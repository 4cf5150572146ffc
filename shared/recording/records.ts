import { z } from 'zod'
import { PaneSize } from '../pane'

// A segment is a file of records, of which the first is a `screen`. A record is one byte that tells
// output from JSON, its time as a float64, its length as a uint32, and then that many bytes.

const HEADER_BYTES = 13
const OUTPUT = 1
const JSON_TEXT = 2

// Every place that runs this has both, though the types of `shared/` leave them out.
declare const TextEncoder: new () => { encode(text: string): Uint8Array }
declare const TextDecoder: new (
  label: string,
  options: { ignoreBOM: boolean },
) => { decode(bytes: Uint8Array): string }

const encoder = new TextEncoder()
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

/** A place in a pane's log. */
export const LogCursor = z.object({
  inode: z.number(),
  offset: z.number(),
  /** The bytes just before it, in base64, since a later file may be given the same inode. */
  tail: z.string(),
  /** The start of a character whose rest is yet to come, in base64. */
  unfinished: z.string(),
})
export type LogCursor = z.infer<typeof LogCursor>

const Fact = z.discriminatedUnion('type', [
  /** A keyframe: `text` rebuilds the screen in a reset terminal. */
  PaneSize.extend({
    type: z.literal('screen'),
    text: z.string(),
    /** The output before it does not lead up to it. */
    needed: z.boolean(),
    /** Taken while the pane was quiet. Otherwise the output after it may repeat a little of it. */
    exact: z.boolean(),
  }),
  PaneSize.extend({ type: z.literal('resize') }),
  /** What was written from now to `until` is timed only by its end, and may have `lost` a part. */
  z.object({ type: z.literal('gap'), until: z.number(), lost: z.boolean() }),
  z.object({ type: z.literal('end'), why: z.enum(['exited', 'off']) }),
  /** Where the next engine goes on. */
  z.object({
    type: z.literal('checkpoint'),
    launch: z.string(),
    cursor: LogCursor.nullable(),
    size: PaneSize,
  }),
])

/** Output holds whole characters only. */
export type TapeRecord = { at: number } & (
  | z.infer<typeof Fact>
  | { type: 'output'; bytes: Uint8Array }
)

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes)
}

/** In pieces, so that output is not copied. */
export function encodeRecord(record: TapeRecord): Uint8Array[] {
  const { at, ...fact } = record
  const body = fact.type === 'output' ? fact.bytes : encoder.encode(JSON.stringify(fact))
  const header = new DataView(new ArrayBuffer(HEADER_BYTES))
  header.setUint8(0, fact.type === 'output' ? OUTPUT : JSON_TEXT)
  header.setFloat64(1, at)
  header.setUint32(9, body.length)
  return [new Uint8Array(header.buffer), body]
}

/** Each record with the offset of its end, as far as the segment is whole. */
export function* decodeRecords(segment: Uint8Array): Generator<[TapeRecord, end: number]> {
  const view = new DataView(segment.buffer, segment.byteOffset, segment.length)
  for (let offset = 0; offset + HEADER_BYTES <= segment.length; ) {
    const form = view.getUint8(offset)
    const at = view.getFloat64(offset + 1)
    const end = offset + HEADER_BYTES + view.getUint32(offset + 9)
    if (end > segment.length || !Number.isSafeInteger(at)) return
    const body = segment.subarray(offset + HEADER_BYTES, end)
    if (form === OUTPUT) yield [{ type: 'output', at, bytes: body }, end]
    else if (form !== JSON_TEXT) return
    else {
      const fact = readFact(body)
      if (fact) yield [{ ...fact, at }, end]
    }
    offset = end
  }
}

/** One of a type that this version does not know is passed over. */
function readFact(body: Uint8Array): z.infer<typeof Fact> | undefined {
  try {
    return Fact.safeParse(JSON.parse(textOf(body))).data
  } catch {
    return undefined
  }
}
