import { constants } from 'node:fs'
import {
  copyFile,
  type FileHandle,
  mkdir,
  open,
  readdir,
  realpath,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises'
import { basename, dirname, extname, join } from 'node:path'
import { MAX_ATTACHMENT_BYTES } from '#shared/message'
import type { Forwarded } from '#shared/parcel'
import { isWithin } from '#shared/paths'
import { Refusal } from '#shared/refusal'
import { causeOf } from '../files/text'
import type { Home } from '../home'
import { flush } from './flush'

const MEGABYTE = 1024 * 1024
/** Of all the copies that one send makes. */
const MAX_COPIED_BYTES = 1024 * MEGABYTE
const TOO_LARGE = `it is over ${MAX_ATTACHMENT_BYTES / MEGABYTE} MB; send its path instead`

/** What a sender may attach. The engine reads for it, and must not read more than it could. */
export interface Reach {
  /** Null stands for anywhere. */
  folders: readonly string[] | null
  /** Whose attachments it may pass on. Null stands for everyone's. */
  received: string | null
}

export interface Copy {
  id: string
  recipient: { id: string }
}

/** The recipients' copies, each in `attachments/RECIPIENT/MESSAGE/`. */
export class Attachments {
  readonly #home: Home
  readonly #root: string

  constructor(home: Home) {
    this.#home = home
    this.#root = home.attachments
  }

  /** Copies the files for each message, and keeps them only if `store` then succeeds. */
  async enclose<T>(
    paths: readonly string[],
    reach: Reach,
    copies: readonly Copy[],
    store: (pathsOf: (copy: Copy) => string[]) => T,
  ): Promise<T> {
    const names = distinctNames(paths)
    const folders = copies.map((copy) => this.#folder(copy))
    try {
      let bytes = 0
      for (const [index, path] of paths.entries()) {
        const targets = folders.map((folder) => join(folder, names[index] ?? ''))
        bytes += await this.#copy(path, reach, targets, MAX_COPIED_BYTES - bytes).catch((error) => {
          throw new Refusal('invalid', `Cannot attach ${path}: ${causeOf(error)}.`)
        })
      }
      return store((copy) => names.map((name) => join(this.#folder(copy), name)))
    } catch (error) {
      await Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true })))
      throw error
    }
  }

  /** Writes the files that came with a message from another machine, and gives their paths. */
  async receive(copy: Copy, files: Forwarded['files']): Promise<string[]> {
    const names = distinctNames(
      files.map(({ name }) => (/^\.*$/.test(basename(name)) ? 'file' : name)),
    )
    const paths = names.map((name) => join(this.#folder(copy), name))
    if (files.length > 0) await mkdir(this.#folder(copy), { recursive: true, mode: 0o700 })
    for (const [index, path] of paths.entries())
      await writeFile(path, files[index]?.base64 ?? '', {
        encoding: 'base64',
        mode: 0o600,
        flush: true,
      })
    return paths
  }

  async sweep(isNeeded: (message: string, copiedAt: number) => boolean): Promise<void> {
    const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])
    for (const recipient of await list(this.#root)) {
      for (const id of await list(join(this.#root, recipient))) {
        const folder = join(this.#root, recipient, id)
        const stats = await stat(folder).catch(() => null)
        if (stats && !isNeeded(id, stats.mtimeMs))
          await rm(folder, { recursive: true, force: true })
      }
    }
  }

  #folder({ id, recipient }: Copy): string {
    return join(this.#root, recipient.id, id)
  }

  /** Gives the bytes written. */
  async #copy(path: string, reach: Reach, targets: string[], room: number): Promise<number> {
    const [first, ...rest] = targets
    if (!first) return 0
    const source = await this.#open(path, reach)
    try {
      const { size } = await source.stat()
      if (size > MAX_ATTACHMENT_BYTES) throw new Error(TOO_LARGE)
      if (size * targets.length > room)
        throw new Error("the recipients' copies would take over 1 GB; send its path instead")
      for (const target of targets) await mkdir(dirname(target), { recursive: true, mode: 0o700 })
      await write(source, first)
      for (const target of rest) await copyFile(first, target, constants.COPYFILE_FICLONE)
      for (const target of targets) await flush(target)
      return size * targets.length
    } finally {
      await source.close()
    }
  }

  async #open(path: string, reach: Reach): Promise<FileHandle> {
    const real = await realpath(path)
    await this.#check(real, reach)
    if (!(await stat(real)).isFile()) throw new Error('it is not a regular file')
    const file = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    try {
      // A folder on the way may have become a link since the check. Linux can say what was opened.
      const opened = await realpath(
        process.platform === 'linux' ? `/proc/self/fd/${file.fd}` : real,
      )
      const [held, named] = await Promise.all([file.stat(), stat(opened)])
      if (opened === real && held.isFile() && held.ino === named.ino) return file
      throw new Error('it changed while it was read')
    } catch (error) {
      await file.close()
      throw error
    }
  }

  async #check(real: string, { folders, received }: Reach): Promise<void> {
    const isIn = async (...places: readonly string[]): Promise<boolean> => {
      const resolved = await Promise.all(places.map((place) => realpath(place).catch(() => null)))
      return resolved.some((place) => place !== null && isWithin(place, real))
    }
    if (await isIn(join(this.#root, received ?? ''))) return
    if (await isIn(this.#home.root, this.#home.sockets, '/proc'))
      throw new Error("it is one of Muster's own files")
    if (!folders || (await isIn(...folders))) return
    throw new Error(
      folders[0]
        ? `it is outside ${folders[0]}; copy it there first`
        : 'this guest was enrolled with no --folder to attach from',
    )
  }
}

/** Stops at the limit, since a file can grow while it is read. */
async function write(source: FileHandle, target: string): Promise<void> {
  const file = await open(target, 'wx', 0o600)
  try {
    let size = 0
    for await (const chunk of source.createReadStream({
      autoClose: false,
      highWaterMark: MEGABYTE,
    })) {
      size += chunk.length
      if (size > MAX_ATTACHMENT_BYTES) throw new Error(TOO_LARGE)
      await file.appendFile(chunk)
    }
  } finally {
    await file.close()
  }
}

/** Names that an envelope shows as they are, and that differ also where case is ignored. */
function distinctNames(paths: readonly string[]): string[] {
  const taken = new Set<string>()
  return paths.map((path) => {
    const plain = basename(path).replace(/[\p{C}&"<>]/gu, '_')
    const extension = extname(plain)
    let name = plain
    for (let number = 2; taken.has(name.toLowerCase()); number++)
      name = `${basename(plain, extension)}-${number}${extension}`
    taken.add(name.toLowerCase())
    return name
  })
}
