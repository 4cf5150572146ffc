import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { writeWhole } from '../engine/files/replace'

/** Far longer than a job may wait or run, so one that is forgotten is also too old to be run. */
const REMEMBERED_MS = 7 * 86_400_000

/** How often each job has been begun on this machine. It is written first, so that a death leaves a trace. */
export class Attempts {
  readonly #folder: string

  constructor(folder: string) {
    this.#folder = folder
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    for (const name of readdirSync(folder)) {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false })
      if (stats && Date.now() - stats.mtimeMs > REMEMBERED_MS)
        rmSync(join(folder, name), { force: true })
    }
  }

  /** `ended` once its result has been posted. */
  of(id: string): number | 'ended' {
    try {
      const text = readFileSync(join(this.#folder, id), 'utf8')
      return text === 'ended' ? text : Number(text) || 1
    } catch {
      return 0
    }
  }

  note(id: string, attempts: number | 'ended'): void {
    writeWhole(join(this.#folder, id), String(attempts), 0o600, true)
  }
}
