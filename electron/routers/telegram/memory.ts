import { join } from 'node:path'
import { z } from 'zod'
import { describeIssue, messageOf } from '#shared/refusal'
import { readJsonFile } from '../../engine/files/json-file'
import { writeWhole } from '../../engine/files/replace'
import { setAside } from '../../engine/files/text'
import { log } from '../log'

/** Telegram keeps an update for a day, and after a week with none it may number the next one lower. */
const OFFSET_KEPT_MS = 2 * 86_400_000

const ChatMessage = z.object({ chat: z.number(), message: z.number() })
export type ChatMessage = z.infer<typeof ChatMessage>

/** A new field needs a default. */
const Facts = z.object({
  /** The first update that has not been handled, and when the one before it was. */
  offset: z.object({ next: z.number(), at: z.number() }).nullable().default(null),
  /** Requests that are shown as waiting. A message of 0 could not be sent. */
  cards: z
    .array(
      ChatMessage.extend({
        request: z.string(),
        isFile: z.boolean(),
        hasButtons: z.boolean().default(false),
      }),
    )
    .default([]),
  /** Mail that has been passed on, by which a reply finds its sender. */
  mail: z.array(ChatMessage.extend({ id: z.string() })).default([]),
  /** Whom each chat wrote to last. */
  talkingTo: z.record(z.string(), z.array(z.string())).default({}),
  /** The time of the latest notice, and of the latest mail for the owner, that each chat was sent. */
  noticedAt: z.record(z.string(), z.number()).default({}),
  mailedAt: z.record(z.string(), z.number()).default({}),
})
type Facts = z.infer<typeof Facts>

/** What a restart must not forget, for one bot. */
export class Memory {
  readonly #path: string
  #facts = Facts.parse({})

  constructor(folder: string, bot: number) {
    this.#path = join(folder, `bot-${bot}.json`)
    try {
      const { data, error } = Facts.safeParse(readJsonFile(this.#path))
      if (!data) throw new Error(describeIssue(error))
      this.#facts = data
    } catch (error) {
      log(`Its memory is damaged, and is now in ${setAside(this.#path)}: ${messageOf(error)}`)
    }
  }

  get facts(): Readonly<Facts> {
    return this.#facts
  }

  offsetAt(now: number): number | undefined {
    const { offset } = this.#facts
    return offset && Math.abs(now - offset.at) < OFFSET_KEPT_MS ? offset.next : undefined
  }

  /** It holds for this run even if it cannot be stored, or a full disk would repeat a message forever. */
  note(changes: Partial<Facts>): void {
    this.#facts = { ...this.#facts, ...changes }
    try {
      writeWhole(this.#path, JSON.stringify(this.#facts), 0o600, true)
    } catch (error) {
      log(`Cannot write ${this.#path}: ${messageOf(error)}`)
    }
  }
}
