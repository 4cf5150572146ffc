import { MAX_SCHEDULED_LENGTH } from '#shared/schedule'
import { plainOutput } from '#shared/visible-text'

/** Each message costs its reader a turn. Past this many, lines wait and go together. */
export const MAX_MESSAGES_A_MINUTE = 10
export const MAX_LINE_LENGTH = 2000

const MINUTE_MS = 60_000
/** For the line that says how many were left out. */
const NOTE_LENGTH = 100

/** Turns what a command prints into messages, at a bounded rate and in bounded memory. */
export class Lines {
  #partial = ''
  #waiting: string[] = []
  #waitingLength = 0
  #dropped = 0
  #sentAt: number[] = []

  add(output: string): void {
    const lines = (this.#partial + output).split(/[\r\n]/)
    this.#partial = (lines.pop() ?? '').slice(0, MAX_LINE_LENGTH + 1)
    for (const line of lines) this.#keep(line)
  }

  /** The last line may lack its line end. */
  end(): void {
    this.add('\n')
  }

  /** The next message, or how long to wait for it, or null if no line waits. */
  take(now: number): { text: string } | { waitMs: number } | null {
    if (this.#waiting.length === 0) return null
    this.#sentAt = this.#sentAt.filter((at) => now - at < MINUTE_MS)
    const [oldest = now] = this.#sentAt
    const room = MAX_MESSAGES_A_MINUTE - this.#sentAt.length
    if (room === 0) return { waitMs: oldest + MINUTE_MS - now }
    this.#sentAt.push(now)
    const lines = this.#waiting.splice(0, this.#waiting.length > room ? Infinity : 1)
    this.#waitingLength -= lines.join('\n').length + 1
    if (this.#waiting.length === 0 && this.#dropped > 0) {
      lines.push(`(${this.#dropped} more lines came too fast, and are left out.)`)
      this.#dropped = 0
    }
    return { text: lines.join('\n') }
  }

  #keep(raw: string): void {
    if (!raw.trim()) return
    if (this.#dropped > 0) return void this.#dropped++
    const plain = plainOutput(raw.slice(0, MAX_LINE_LENGTH + 1))
    const cut = raw.length > MAX_LINE_LENGTH || plain.length > MAX_LINE_LENGTH
    const line = cut ? `${plain.slice(0, MAX_LINE_LENGTH - 1).replace(/\p{Cs}$/u, '')}…` : plain
    if (!line.trim()) return
    if (this.#waitingLength + line.length > MAX_SCHEDULED_LENGTH - NOTE_LENGTH) this.#dropped++
    else {
      this.#waiting.push(line)
      this.#waitingLength += line.length + 1
    }
  }
}
