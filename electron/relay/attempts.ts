import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { uptime } from 'node:os'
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
      return text === 'ended' ? text : Number.parseInt(text, 10) || 1
    } catch {
      return 0
    }
  }

  /** Whether another process still works on it. A relay that was away hands out such a job again. */
  isHeldElsewhere(id: string): boolean {
    const path = join(this.#folder, id)
    try {
      const pid = Number(readFileSync(path, 'utf8').split(' ')[1])
      const sinceBoot = statSync(path).mtimeMs > Date.now() - uptime() * 1000
      return pid > 0 && pid !== process.pid && sinceBoot && process.kill(pid, 0)
    } catch {
      return false
    }
  }

  /** With `held`, this process works on it from now on. */
  note(id: string, attempts: number | 'ended', held = false): void {
    const text = held ? `${attempts} ${process.pid}` : String(attempts)
    writeWhole(join(this.#folder, id), text, 0o600, true)
  }
}
