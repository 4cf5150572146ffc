import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { codeOf } from '#shared/refusal'

// The layouts are those of https://www.sqlite.org/fileformat2.html and walformat.html.
const MAGIC = 'SQLite format 3\0'
const HEADER = { bytes: 100, pageSize: 16, pages: 28, version: 60 }
const LOG = { bytes: 32, magic: 0x377f0682, pageSize: 8, salt: 16, sum: 24 }
const FRAME = { bytes: 24, commit: 4, salt: 8, sum: 16 }
const INDEX = { bytes: 100, copy: 48, frames: 16, copied: 96 }

export interface Inspection {
  /** Of its schema, with what its log has added. Null where there is no database to tell. */
  version: number | null
  /** What is wrong with it that SQLite would pass over, or make worse by opening it. */
  damage: string | null
  /** It is shorter than it says. After a crash its log may hold the rest, so only a check can tell. */
  short: boolean
}

interface Log {
  version: number | null
  damage: string | null
}

type Read = (position: number, bytes: number) => Buffer
type Sum = [number, number]

/**
 * Reads a database's files as bytes, since SQLite writes to them even to read. Closing a file drops
 * the process's locks on it, so this is for one that is not open. Only a crash leaves a log to read.
 */
export function inspect(path: string): Inspection {
  const log = reading(`${path}-wal`, (read, size) => (size > 0 ? readLog(read) : null))
  const main = reading(path, (read, size) => ({ size, header: read(0, HEADER.bytes) }))
  if (!main?.size) {
    const damage = log && 'only its log is left'
    return { version: log?.version ?? null, damage, short: false }
  }
  const { size, header } = main
  if (header.length < HEADER.bytes || header.toString('latin1', 0, MAGIC.length) !== MAGIC)
    return { version: log?.version ?? null, damage: 'file is not a database', short: false }
  const stated = header.readUInt16BE(HEADER.pageSize)
  const pageSize = stated === 1 ? 65_536 : stated
  const short = size < header.readUInt32BE(HEADER.pages) * pageSize
  const withoutLog = (): string | null =>
    short ? 'it is cut short' : reading(`${path}-shm`, missedLog)
  return {
    version: log?.version ?? header.readInt32BE(HEADER.version),
    damage: log ? log.damage : withoutLog(),
    short,
  }
}

/** Null if there is no such file. */
function reading<T>(path: string, use: (read: Read, size: number) => T): T | null {
  let file: number
  try {
    file = openSync(path, 'r')
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw error
  }
  const read: Read = (position, bytes) => {
    const buffer = Buffer.allocUnsafe(bytes)
    return buffer.subarray(0, readSync(file, buffer, 0, bytes, position))
  }
  try {
    return use(read, fstatSync(file).size)
  } finally {
    closeSync(file)
  }
}

/** SQLite takes a log to end at its first bad frame, and drops what follows without a word. */
function readLog(read: Read): Log {
  const header = read(0, LOG.bytes)
  // A full disk can cut a header short, and then nothing was committed under it.
  if (header.length < LOG.bytes) return { version: null, damage: null }
  const magic = header.readUInt32BE(0)
  const little = magic === LOG.magic
  let sum = checksum(header.subarray(0, LOG.sum), [0, 0], little)
  if ((magic | 1) !== (LOG.magic | 1) || !holds(header, LOG.sum, sum))
    return { version: null, damage: 'its log has a bad header' }

  const salt = header.subarray(LOG.salt, LOG.sum)
  const size = FRAME.bytes + header.readUInt32BE(LOG.pageSize)
  let written: number | null = null
  let version: number | null = null
  let broken = false
  let commitsLost = 0
  for (let position = LOG.bytes; ; position += size) {
    const frame = read(position, size)
    if (frame.length < size) break
    // A log is written over from its start, so frames of an earlier round may follow.
    const current = frame.subarray(FRAME.salt, FRAME.sum).equals(salt)
    const commits = frame.readUInt32BE(FRAME.commit) > 0
    if (current && !broken) {
      sum = checksum(frame.subarray(0, FRAME.salt), sum, little)
      sum = checksum(frame.subarray(FRAME.bytes), sum, little)
    }
    broken ||= !current || !holds(frame, FRAME.sum, sum)
    if (broken) commitsLost += Number(current && commits)
    else if (frame.readUInt32BE(0) === 1) written = frame.readInt32BE(FRAME.bytes + HEADER.version)
    if (commits && !broken) version = written
  }
  // One is what a crash or a full disk leaves of a commit that never took effect.
  const damage = commitsLost > 1 ? `${commitsLost} changes in its log cannot be read` : null
  return { version, damage }
}

/** The log's index says how many frames the log had, and how many are in the database already. */
function missedLog(read: Read): string | null {
  const index = read(0, INDEX.bytes)
  if (index.length < INDEX.bytes) return null
  const [first, second] = [0, INDEX.copy].map((at) => index.subarray(at, at + INDEX.copy))
  const word = (at: number): number =>
    new Uint32Array(Uint8Array.from(index.subarray(at, at + 4)).buffer)[0] ?? 0
  const missed = second && first?.equals(second) && word(INDEX.frames) > word(INDEX.copied)
  return missed ? 'its log is missing' : null
}

function checksum(bytes: Buffer, [first, second]: Sum, little: boolean): Sum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + words.getInt32(at, little) + second) | 0
    second = (second + words.getInt32(at + 4, little) + first) | 0
  }
  return [first, second]
}

function holds(bytes: Buffer, at: number, [first, second]: Sum): boolean {
  return bytes.readInt32BE(at) === first && bytes.readInt32BE(at + 4) === second
}
