import { mkdirSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { isAlive } from '../liveness'
import { watchPath } from '../watch'
import { readJson, type SessionStart } from './spool'

const Status = z.object({
  pid: z.number(),
  sessionId: z.string(),
  status: z.string(),
  waitingFor: z.string().optional(),
  statusUpdatedAt: z.number(),
})
export type Status = z.infer<typeof Status>

/**
 * Follows `<config>/sessions/<pid>.json`, where Claude keeps its own status. It is the only
 * evidence of a turn that Escape ended, for which no hook fires.
 *
 * A wrapper script can change both the pid and the config folder, so the file is found from what
 * Claude itself reported: the transcript's path, the session's id, and the pid that ran its hook.
 */
export class StatusFile {
  sessionId: string
  readonly #dir: string
  readonly #stopWatching: () => void
  /** The name that it has unless a wrapper came between Claude and the hook. */
  readonly #expected: string
  #name: string | null = null
  #last: Status | null = null

  constructor(start: SessionStart, launchDir: string, changed: () => void) {
    this.sessionId = start.session_id
    this.#dir = resolve(start.transcript_path, '../../../sessions')
    this.#expected = `${readJson(join(launchDir, 'claude.pid'), z.number())}.json`
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 })
    this.#stopWatching = watchPath(this.#dir, (name) => {
      if (this.#name === null || [null, this.#name, this.#expected].includes(name)) changed()
    })
  }

  /** Null until the file appears. While it is being rewritten, the status before. */
  read(): Status | null {
    // An earlier Claude's file passes for ours while its pid is a zombie's, or has been reused.
    if (this.#name !== this.#expected && this.#isOurs(this.#expected)) this.#name = this.#expected
    this.#name ??= readdirSync(this.#dir).find((name) => this.#isOurs(name)) ?? null
    if (this.#name) this.#last = readJson(join(this.#dir, this.#name), Status) ?? this.#last
    return this.#last
  }

  close(): void {
    this.#stopWatching()
  }

  #isOurs(name: string): boolean {
    const status = name.endsWith('.json') ? readJson(join(this.#dir, name), Status) : null
    // A killed Claude leaves its file behind, with the id that this one has resumed.
    return status?.sessionId === this.sessionId && isAlive(status.pid)
  }
}
