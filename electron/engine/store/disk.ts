import { randomBytes } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Refusal } from '#shared/refusal'
import { isDamage, isDiskFull } from './errors'

/** With less than this, a launch could not write its files. */
const FULL_BYTES = 256 * 1024
/** Well above that, so that the owner does not hear of every block that comes and goes. */
const ROOM_BYTES = 2 * 1024 * 1024
/** No event tells of room. This timer runs only while there is none. */
const LOOK_MS = 1000
/** Bounds the memory that a disk which stays full can cost. The oldest go first. */
const MAX_BACKLOG = 20_000

/**
 * Stores something that has happened, and so cannot be refused: now, or in its turn once there is
 * room. A write takes the place of a waiting one with the same key.
 */
export type Eventually = (write: () => void, key?: string) => void

export const AT_ONCE: Eventually = (write) => write()

export function diskIsFull(folder: string, consequence: string): Refusal {
  return new Refusal('failed', `The disk that holds ${folder} is full. ${consequence}`)
}

/** Whether the home has room, and the writes that wait for it. */
export class Disk extends EventEmitter<{ full: []; room: [] }> {
  readonly #folder: string
  readonly #backlog = new Map<string | symbol, () => void>()
  #timer: NodeJS.Timeout | undefined
  #full = false
  #closed = false

  constructor(folder: string) {
    super()
    this.setMaxListeners(0)
    this.#folder = folder
  }

  get full(): boolean {
    return this.#full
  }

  /** True if the error is for want of room. One large file that did not fit makes no full disk. */
  report(error: unknown): boolean {
    if (!isDiskFull(error)) return false
    if (!this.#full && !this.#fits(ROOM_BYTES)) this.#fill()
    return true
  }

  /** Hooks and pane logs fail without a word, and SQLite may still have room of its own. */
  look(): void {
    if (this.#full) return
    try {
      const { bavail, bsize } = statfsSync(this.#folder)
      if (bavail * bsize < FULL_BYTES && !this.#fits(FULL_BYTES)) this.#fill()
    } catch {
      // The next write will tell.
    }
  }

  /** For a step that must not begin unless all that follows from it can be stored. */
  require(consequence = 'Free some space, and try again.'): void {
    this.look()
    if (this.#full) throw diskIsFull(this.#folder, consequence)
  }

  readonly eventually: Eventually = (write, key) => {
    if (!this.#full && this.#attempt(write)) return
    if (key) this.#backlog.delete(key)
    this.#backlog.set(key ?? Symbol(), write)
    const [oldest] = this.#backlog.keys()
    if (oldest && this.#backlog.size > MAX_BACKLOG) this.#backlog.delete(oldest)
    this.#fill()
  }

  close(): void {
    this.#closed = true
    clearInterval(this.#timer)
    this.#catchUp()
  }

  /** False if there was no room. */
  #attempt(write: () => void): boolean {
    try {
      write()
      return true
    } catch (error) {
      if (isDiskFull(error)) return false
      // The database is about to be replaced, and until then the engine must go on.
      if (isDamage(error)) return true
      throw error
    }
  }

  #fill(): void {
    if (this.#full) return
    this.#full = true
    if (this.#closed) return
    this.#timer = setInterval(() => this.#lookForRoom(), LOOK_MS).unref()
    this.emit('full')
  }

  #lookForRoom(): void {
    if (!this.#fits(ROOM_BYTES) || !this.#catchUp()) return
    clearInterval(this.#timer)
    this.#full = false
    this.emit('room')
  }

  /** The disk counts as full meanwhile, so what these writes set off takes its turn after them. */
  #catchUp(): boolean {
    for (const [key, write] of this.#backlog) {
      try {
        if (!this.#attempt(write)) return false
      } catch (error) {
        console.error('Cannot store what waited for room:', error)
      }
      if (this.#backlog.get(key) === write) this.#backlog.delete(key)
    }
    return true
  }

  /** Only a write knows of quotas and of root's reserve. Zeros would be compressed. */
  #fits(bytes: number): boolean {
    const probe = join(this.#folder, '.room')
    try {
      writeFileSync(probe, randomBytes(bytes))
      return true
    } catch (error) {
      return !isDiskFull(error)
    } finally {
      rmSync(probe, { force: true })
    }
  }
}
