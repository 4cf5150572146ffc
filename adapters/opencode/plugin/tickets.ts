import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** OpenCode's own ids sort by the same clock, and have no second underscore. */
const MAIL_PROMPT = /^msg_[0-9a-f]{12}_(\w+)$/
const TAKEN = '.taken'

export const REVOKED = 'This copy of a message came too late. Muster sends it again.'

/** The id under which OpenCode is to store this mail. */
export function promptIdFor(mail: string, now: number): string {
  const clock = BigInt.asUintN(48, BigInt(now) << 12n)
  return `msg_${clock.toString(16).padStart(12, '0')}_${mail}`
}

/** Null for a prompt that is not mail. */
export function mailOf(promptId: string): string | null {
  return MAIL_PROMPT.exec(promptId)?.[1] ?? null
}

/**
 * Settles the fate of a prompt that OpenCode has accepted and not yet stored. The engine issues a
 * file for it. The plugin renames that to let the prompt in, or an engine removes it to keep the
 * prompt out, and only one of the two can succeed.
 */
export class Tickets {
  readonly #dir: string

  constructor(dir: string) {
    this.#dir = dir
  }

  issue(promptId: string): void {
    writeFileSync(join(this.#dir, promptId), '')
  }

  /** False if it has been revoked, or taken before. */
  take(promptId: string): boolean {
    const path = join(this.#dir, promptId)
    try {
      renameSync(path, path + TAKEN)
      return true
    } catch {
      return false
    }
  }

  revoke(mail: string): void {
    for (const name of readdirSync(this.#dir)) {
      if (mailOf(name) === mail) rmSync(join(this.#dir, name), { force: true })
    }
  }

  /** The mail that has been let in, and has no receipt yet. */
  taken(): string[] {
    return readdirSync(this.#dir).flatMap((name) => takenMail(name) ?? [])
  }

  discard(mail: string): void {
    for (const name of readdirSync(this.#dir)) {
      if (takenMail(name) === mail) rmSync(join(this.#dir, name), { force: true })
    }
  }
}

function takenMail(name: string): string | null {
  return name.endsWith(TAKEN) ? mailOf(name.slice(0, -TAKEN.length)) : null
}
