import { closeSync, fstatSync, openSync, readSync } from 'node:fs'

const BATCH_BYTES = 4 * 1024 * 1024
const LF = 0x0a

export interface Lines {
  /** Each with the offset that it starts at. A line that is not JSON is left out. */
  records: { offset: number; value: unknown }[]
  /** Where the next read starts. */
  end: number
  more: boolean
}

/**
 * Reads whole lines from an offset on, a batch at a time, and leaves one that is half written for
 * later. A file that has shrunk is read from its start. Null if there is no such file.
 */
export function readJsonLines(path: string, from: number, batchBytes = BATCH_BYTES): Lines | null {
  const file = openIfThere(path)
  if (file === null) return null
  try {
    const { size } = fstatSync(file)
    const start = from > size ? 0 : from
    for (let wanted = batchBytes; ; wanted *= 2) {
      const buffer = Buffer.allocUnsafe(Math.min(wanted, size - start))
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start))
      const whole = bytes.lastIndexOf(LF) + 1
      const more = start + wanted < size
      if (whole > 0 || !more) {
        return { records: parse(bytes.subarray(0, whole), start), end: start + whole, more }
      }
    }
  } finally {
    closeSync(file)
  }
}

function openIfThere(path: string): number | null {
  try {
    return openSync(path, 'r')
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return null
    throw error
  }
}

function parse(bytes: Buffer, base: number): Lines['records'] {
  const records: Lines['records'] = []
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(LF, start) + 1
    const line = bytes.toString('utf8', start, end).trim()
    try {
      records.push({ offset: base + start, value: JSON.parse(line) })
    } catch {
      // A writer that was killed leaves half a line.
    }
    start = end
  }
  return records
}
