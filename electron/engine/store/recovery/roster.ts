import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeWhole } from '../../files/replace'

const KEPT = '.json'
const REMOVED = '.removed'

/**
 * A second copy of each peer, rule and guest, a file each, and an empty one for each that has been
 * removed. It lies beside the database and outside every peer's folders, so it is trusted as that is.
 */
export class Roster {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
  }

  keep(id: string, text: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeWhole(this.#path(id, KEPT), text, 0o600)
  }

  /** For a copy that is out of date and cannot be written. */
  forget(id: string): void {
    rmSync(this.#path(id, KEPT), { force: true })
  }

  markRemoved(id: string): void {
    this.forget(id)
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    writeFileSync(this.#path(id, REMOVED), '')
  }

  /** Undefined if there is no copy, or none that can be read. */
  read(id: string): unknown {
    try {
      return JSON.parse(readFileSync(this.#path(id, KEPT), 'utf8'))
    } catch {
      return undefined
    }
  }

  kept(): string[] {
    return this.#ids(KEPT)
  }

  removed(): string[] {
    return this.#ids(REMOVED)
  }

  #ids(ending: string): string[] {
    try {
      const names = readdirSync(this.#folder).filter((name) => name.endsWith(ending))
      return names.map((name) => name.slice(0, -ending.length))
    } catch {
      return []
    }
  }

  #path(id: string, ending: string): string {
    return join(this.#folder, id + ending)
  }
}
