import { createReadStream } from 'node:fs'
import { MAX_BODY_BYTES } from '#shared/message'
import { Refusal } from '#shared/refusal'
import { causeOf, decodeText } from '../engine/files/text'

/** UTF-16 with CRLF can take this much for a body that is within the limit as UTF-8. */
const MAX_SOURCE_BYTES = MAX_BODY_BYTES * 4 + 2

/** A file, or standard input. It stops at the limit, so that an endless input is refused at once. */
export async function readInput(
  file: string | undefined,
  what: 'message' | 'prompt' | 'receipt' | 'token',
): Promise<string> {
  const fromStdin = file === undefined || file === '-'
  const source = fromStdin ? 'Standard input' : file
  if (fromStdin && process.stdin.isTTY)
    console.error(`Type the ${what}, then Ctrl+D on a new line.`)
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of fromStdin ? process.stdin : createReadStream(file)) {
      size += chunk.length
      const remedy = what === 'message' ? '; put it in a file and attach that' : ''
      if (size > MAX_SOURCE_BYTES) throw new Error(`it is over 256 KB${remedy}`)
      chunks.push(chunk)
    }
  } catch (error) {
    const verb = what === 'message' ? 'sent' : 'read'
    throw new Refusal('invalid', `${source} cannot be ${verb}: ${causeOf(error)}.`)
  }
  return decodeText(Buffer.concat(chunks), source)
}
