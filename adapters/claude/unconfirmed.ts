import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { clock } from '#shared/time/clock'
import { attempt } from '../attempt'
import { TYPED_DIR } from './spool'

/**
 * The messages that Claude was given and has not confirmed. tmux makes each one's file in the step
 * that types it, so a message with neither a file nor a receipt was never typed in this launch.
 */
export class Unconfirmed {
  /** Its receipt can come before the transcript has it. */
  lastConfirmed: string | null = null
  readonly #dir: string

  constructor(launchDir: string) {
    this.#dir = join(launchDir, TYPED_DIR)
  }

  get latest(): { id: string; at: number } | null {
    const typed = (attempt(() => readdirSync(this.#dir)) ?? []).map((id) => ({
      id,
      at: statSync(this.proofOf(id)).mtimeMs,
    }))
    return typed.sort((a, b) => clock.compare(b.at, a.at))[0] ?? null
  }

  proofOf(id: string): string {
    return join(this.#dir, id)
  }

  has(id: string): boolean {
    return existsSync(this.proofOf(id))
  }

  confirm(id: string): void {
    this.lastConfirmed = id
    this.forget(id)
  }

  forget(id: string): void {
    rmSync(this.proofOf(id), { force: true })
  }
}
