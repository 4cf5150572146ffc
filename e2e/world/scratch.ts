import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { findProcess, type ProcessInfo, processTrees, signal, untilEnded } from './processes'

/** Sockets live deep inside a scratch folder, and macOS limits their paths to 104 bytes. */
const MAX_PARENT_LENGTH = 36

export const SCRATCH_PARENT = realpathSync(tmpdir().length > MAX_PARENT_LENGTH ? '/tmp' : tmpdir())

/** A throwaway folder and the processes that belong to it. All its state is on disk. */
export class Scratch {
  readonly home: string
  readonly musterHome: string
  readonly #roster: string

  constructor(readonly root: string) {
    this.home = join(root, 'home')
    this.musterHome = join(root, 'muster')
    this.#roster = join(root, 'processes')
  }

  static create(prefix: string): Scratch {
    return new Scratch(mkdtempSync(join(SCRATCH_PARENT, prefix)))
  }

  /** For a process whose environment cannot be read: Electron overwrites its own. */
  adopt(pid: number | undefined): void {
    const found = pid === undefined ? undefined : findProcess(pid)
    if (found) appendFileSync(this.#roster, `${found.pid} ${found.startedAt}\n`)
  }

  /**
   * Those adopted, those that inherited this folder's homes, and their descendants. Inheritance
   * finds what has left its parent, such as tmux servers, and a stale pid file cannot mislead it.
   */
  processes(): ProcessInfo[] {
    const adopted = existsSync(this.#roster) ? readFileSync(this.#roster, 'utf8').split('\n') : []
    const marks = [`MUSTER_HOME=${this.musterHome}`, `HOME=${this.home}`]
    return processTrees(
      ({ pid, startedAt, environment }) =>
        adopted.includes(`${pid} ${startedAt}`) || marks.some((mark) => environment.includes(mark)),
    )
  }

  async destroy(): Promise<void> {
    // One may start another before the signal lands, so this repeats until none is left.
    for (let left = this.processes(); left.length > 0; left = this.processes()) {
      for (const { pid } of left) signal(pid, 'SIGKILL')
      await Promise.all(left.map(({ pid }) => untilEnded(pid)))
    }
    rmSync(this.root, { recursive: true, force: true })
  }
}
