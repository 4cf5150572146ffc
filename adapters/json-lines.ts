import { closeSync, fstatSync, readSync } from 'node:fs'
import { setImmediate as yieldThread } from 'node:timers/promises'
import type { Entry } from '#shared/history'
import { parseBoundedJson } from '#shared/json'
import { codeOf, Refusal } from '#shared/refusal'
import { MAX_RECORD_BYTES, openToRead, oversized } from './bounded-input'

export const BATCH_BYTES = 4 * 1024 * 1024
/** A search runs on the thread that carries pane bytes, so it reads a little at a time. */
const SEARCH_BYTES = 256 * 1024
/** The end of a long line is looked for through a window of this size, so none of it is held. */
const WINDOW_BYTES = 1024 * 1024
const LF = 0x0a

export interface Lines {
  /** Each with the offset that it starts at. A line that is no JSON object is left out. */
  records: { offset: number; value: unknown }[]
  /** The lines that are past a limit, each with the words that name it. */
  refused: { offset: number; reason: string }[]
  /** Where the next read starts. */
  end: number
  more: boolean
}

/**
 * Reads whole lines from an offset on, a batch at a time, and leaves one that is half written for
 * later. From within a line, it goes on with the next. A file that has shrunk is read from its
 * start. Null if there is no such file.
 */
export function readJsonLines(path: string, from: number, batchBytes = BATCH_BYTES): Lines | null {
  const file = openIfThere(path)
  if (file === null) return null
  try {
    const { size } = fstatSync(file)
    return readBatch(file, size, from > size ? 0 : from, batchBytes)
  } finally {
    closeSync(file)
  }
}

/** Whether any batch of a file's records holds what is wanted. Null if there is no such file. */
export async function searchJsonLines(
  path: string,
  holds: (records: Lines['records']) => boolean,
): Promise<boolean | null> {
  for (let offset = 0; ; await yieldThread()) {
    const lines = readJsonLines(path, offset, SEARCH_BYTES)
    if (!lines) return null
    if (holds(lines.records)) return true
    if (!lines.more) return false
    offset = lines.end
  }
}

export function firstRecord(path: string): unknown {
  return readJsonLines(path, 0, 1)?.records[0]?.value
}

/** What a conversation shows for a line that was refused. */
export function omission(key: string, reason: string, at = Date.now()): Entry {
  const text = `A line of the transcript is left out. ${reason}`
  return { key, at, kind: 'note', tool: null, text }
}

function readBatch(file: number, size: number, start: number, batchBytes: number): Lines {
  const nothing: Lines = { records: [], refused: [], end: start, more: false }
  if (start === size) return nothing
  const reach = (from: number): number => Math.min(size, from + MAX_RECORD_BYTES + 1)
  if (start > 0 && read(file, start - 1, 1)[0] !== LF) {
    const next = lineEnd(file, start, reach(start))
    if (next !== null) return readBatch(file, size, next, batchBytes)
    return { ...nothing, end: reach(start), more: reach(start) < size }
  }
  const bytes = read(file, start, Math.min(batchBytes, size - start))
  const whole = bytes.lastIndexOf(LF) + 1
  if (whole > 0) return parse(bytes.subarray(0, whole), start, start + batchBytes < size)
  const end = lineEnd(file, start + bytes.length, reach(start))
  if (end !== null) return parse(read(file, start, end - start), start, end < size)
  if (size - start <= MAX_RECORD_BYTES) return nothing
  const refused = [{ offset: start, reason: oversized('It').message }]
  return { records: [], refused, end: reach(start), more: reach(start) < size }
}

function openIfThere(path: string): number | null {
  try {
    return openToRead(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw error
  }
}

function read(file: number, from: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length)
  return buffer.subarray(0, readSync(file, buffer, 0, length, from))
}

/** The offset after the first line feed in this range. */
function lineEnd(file: number, from: number, to: number): number | null {
  const window = Buffer.allocUnsafe(Math.max(0, Math.min(WINDOW_BYTES, to - from)))
  // Most lines end soon, so the reads start small.
  for (let at = from, step = 4096; at < to; step *= 2) {
    const length = readSync(file, window, 0, Math.min(step, window.length, to - at), at)
    if (length === 0) break
    const found = window.subarray(0, length).indexOf(LF)
    if (found !== -1) return at + found + 1
    at += length
  }
  return null
}

function parse(bytes: Buffer, base: number, more: boolean): Lines {
  const lines: Lines = { records: [], refused: [], end: base + bytes.length, more }
  for (let start = 0; start < bytes.length; ) {
    // The file may have been cut short since the end of the line was seen.
    const end = bytes.indexOf(LF, start) + 1 || bytes.length
    const line = bytes.toString('utf8', start, end).trim()
    const offset = base + start
    start = end
    // An error costs far more than this test, and junk may have millions of lines.
    if (!line.startsWith('{') || !line.endsWith('}')) continue
    try {
      lines.records.push({ offset, value: parseBoundedJson(line) })
    } catch (error) {
      // Otherwise it is what a writer that was killed left behind.
      if (error instanceof Refusal) lines.refused.push({ offset, reason: error.message })
    }
  }
  return lines
}
