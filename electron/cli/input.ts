import { createReadStream } from 'node:fs'
import { MAX_BODY_BYTES } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { causeOf, decodeText } from '../engine/files/text'

/** UTF-16 with CRLF can take this much for a body that is within the limit as UTF-8. */
const MAX_SOURCE_BYTES = MAX_BODY_BYTES * 4 + 2

/** It stops at the limit, so that an endless input is refused at once. */
export async function readUpTo(
  stream: AsyncIterable<Buffer>,
  maxBytes: number,
  tooLarge: string,
): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > maxBytes) throw new Error(tooLarge)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** The text of a file, or of standard input. */
export async function readInput(
  file: string | undefined,
  what: 'message' | 'prompt' | 'receipt' | 'token',
): Promise<string> {
  const fromStdin = file === undefined || file === '-'
  const source = fromStdin ? 'Standard input' : file
  if (fromStdin && process.stdin.isTTY)
    console.error(`Type the ${what}, then Ctrl+D on a new line.`)
  const remedy = what === 'message' ? '; put it in a file and attach that' : ''
  let bytes: Buffer
  try {
    const stream = fromStdin ? process.stdin : createReadStream(file)
    bytes = await readUpTo(stream, MAX_SOURCE_BYTES, `it is over 256 KB${remedy}`)
  } catch (error) {
    const verb = what === 'message' ? 'sent' : 'read'
    throw new Refusal('invalid', `${source} cannot be ${verb}: ${causeOf(error)}.`)
  }
  return decodeText(bytes, source)
}
