import { closeSync, fstatSync, openSync, read, readSync, type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { LogCursor } from '#shared/recording/records'
import { LOG_FILE } from '../tmux/log'

const readAt = promisify(read)

/** Enough to tell one file from the next. */
const TAIL_BYTES = 32
/** Up to this, reading what has just been written is quicker than asking another thread to. */
const AT_ONCE_BYTES = 64 * 1024

export interface News {
  /** Whole characters, each piece with the time at which its last byte was written. */
  pieces: { bytes: Buffer; at: number }[]
  cursor: LogCursor | null
  /** The log was rotated past the cursor, or emptied on a full disk. */
  lost: boolean
}

/** The two files of a pane's log as they are now. Rotating or deleting them takes nothing away. */
export class PaneLog {
  /** The older first. */
  readonly #descriptors: number[] = []

  constructor(dir: string) {
    // The newer is opened first: a rotation in between then gives one file twice, and skips none.
    for (const name of [LOG_FILE, `${LOG_FILE}.1`]) {
      try {
        this.#descriptors.unshift(openSync(join(dir, name), 'r'))
      } catch {
        // It is yet to be made.
      }
    }
  }

  /** All that follows the cursor, or with none, all that there is. It can be asked once. */
  async since(cursor: LogCursor | null): Promise<News> {
    try {
      const files = this.#descriptors
        .map((descriptor) => ({ descriptor, stats: fstatSync(descriptor) }))
        .filter(({ stats }, index, all) => stats.ino !== all[index + 1]?.stats.ino)
      const tail = Buffer.from(cursor?.tail ?? '', 'base64')
      const index = files.findIndex(({ stats }) => stats.ino === cursor?.inode)
      const [found, ...later] = index < 0 ? [] : files.slice(index)
      if (cursor && found) {
        const rest = await readRest(found, cursor.offset - tail.length)
        if (rest.bytes.subarray(0, tail.length).equals(tail)) {
          const parts = await Promise.all(later.map((file) => readRest(file, 0)))
          return gather([{ ...rest, known: tail.length }, ...parts], cursor, false)
        }
      }
      const parts = await Promise.all(files.map((file) => readRest(file, 0)))
      if (parts.length === 0) return { pieces: [], cursor, lost: false }
      return gather(parts, null, cursor !== null || files.length > 1)
    } finally {
      for (const descriptor of this.#descriptors.splice(0)) closeSync(descriptor)
    }
  }
}

/**
 * The end of a log that is being written. It covers the usual case, a few more bytes in the same
 * file, with two system calls and no other thread.
 */
export class LogEnd {
  readonly #path: string
  #file: { descriptor: number; inode: number } | null = null

  constructor(dir: string) {
    this.#path = join(dir, LOG_FILE)
  }

  /** Null where it takes a `PaneLog` to tell. */
  since(cursor: LogCursor | null): News | null {
    const stats = statSync(this.#path, { throwIfNoEntry: false })
    if (!cursor || stats?.ino !== cursor.inode) return null
    const fresh = stats.size - cursor.offset
    if (fresh < 0 || fresh > AT_ONCE_BYTES) return null
    const descriptor = this.#open(stats.ino)
    if (descriptor === null) return null
    const tail = Buffer.from(cursor.tail, 'base64')
    const from = cursor.offset - tail.length
    const buffer = Buffer.allocUnsafe(tail.length + fresh)
    const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from))
    if (!bytes.subarray(0, tail.length).equals(tail)) return null
    return gather([{ stats, from, bytes, known: tail.length }], cursor, false)
  }

  /** It may be asked again afterwards. */
  close(): void {
    if (this.#file) closeSync(this.#file.descriptor)
    this.#file = null
  }

  #open(inode: number): number | null {
    if (this.#file?.inode !== inode) {
      this.close()
      try {
        const descriptor = openSync(this.#path, 'r')
        this.#file = { descriptor, inode: fstatSync(descriptor).ino }
      } catch {
        // It has just been rotated.
      }
    }
    return this.#file?.inode === inode ? this.#file.descriptor : null
  }
}

interface Part {
  stats: Stats
  from: number
  bytes: Buffer
  /** How many of the bytes have been read before. */
  known: number
}

async function readRest(file: { descriptor: number; stats: Stats }, from: number): Promise<Part> {
  const buffer = Buffer.allocUnsafe(Math.max(file.stats.size - from, 0))
  const { bytesRead } = await readAt(file.descriptor, buffer, 0, buffer.length, from)
  return { stats: file.stats, from, bytes: buffer.subarray(0, bytesRead), known: 0 }
}

function gather(parts: Part[], before: LogCursor | null, lost: boolean): News {
  const news: News = { pieces: [], cursor: before, lost }
  for (const { stats, from, bytes, known } of parts) {
    if (bytes.length === known) continue
    const fresh = bytes.subarray(known)
    const carried = news.cursor?.unfinished
    const all = carried ? Buffer.concat([Buffer.from(carried, 'base64'), fresh]) : fresh
    const whole = wholeLength(all)
    news.pieces.push({ bytes: all.subarray(0, whole), at: Math.round(stats.mtimeMs) })
    news.cursor = {
      inode: stats.ino,
      offset: from + bytes.length,
      tail: bytes.subarray(-TAIL_BYTES).toString('base64'),
      unfinished: all.subarray(whole).toString('base64'),
    }
  }
  return news
}

/** The length without a last UTF-8 character that is not all there. */
function wholeLength(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes.readUInt8(bytes.length - back)
    if (byte < 0x80) break
    const needs = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2
    if (byte >= 0xc0) return needs > back ? bytes.length - back : bytes.length
  }
  return bytes.length
}
