import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { Refusal } from '#shared/refusal'

/**
 * The most that an agent may say in one piece: a line of a transcript, a hook's event, a message on
 * its channel. A prompt with as many images as a model's API takes fits, written twice.
 */
export const MAX_RECORD_BYTES = 100 * 1024 * 1024

const LF = 0x0a

export function oversized(what: string): Refusal {
  return new Refusal('invalid', `${what} is over ${MAX_RECORD_BYTES / 2 ** 20} MB.`)
}

/** Without waiting, as opening a pipe would until somebody writes to it. */
export function openToRead(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK)
}

/** The text of a file that holds one record. */
export function readRecordFile(path: string): string {
  const file = openToRead(path)
  try {
    const stats = fstatSync(file)
    if (!stats.isFile()) throw new Refusal('invalid', `${path} is not a plain file.`)
    if (stats.size > MAX_RECORD_BYTES) throw oversized(path)
    return readFileSync(file, 'utf8')
  } finally {
    closeSync(file)
  }
}

/** The text of a stream that holds one record. `what` names it in the refusal. */
export async function readRecord(stream: AsyncIterable<Buffer>, what: string): Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > MAX_RECORD_BYTES) throw oversized(what)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks, size).toString()
}

/**
 * The whole lines of a stream. Only a line feed ends one: `node:readline` also breaks at U+2028,
 * which JSON leaves unescaped, and gathers a line without end for ever.
 */
export async function* linesOf(stream: AsyncIterable<Buffer>, what: string): AsyncIterable<string> {
  let parts: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(LF, start)
      const part = chunk.subarray(start, end === -1 ? chunk.length : end)
      size += part.length
      if (size > MAX_RECORD_BYTES) throw oversized(what)
      parts.push(part)
      if (end === -1) break
      yield (parts.length === 1 ? part : Buffer.concat(parts, size)).toString()
      parts = []
      size = 0
      start = end + 1
    }
  }
}
