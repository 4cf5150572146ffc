import { EventEmitter } from 'node:events'
import { z } from 'zod'
import { newId } from '../ids'
import { newCredential } from '../server/credentials'
import type { Database } from '../store/database'

/** An agent that Muster did not launch. */
export const Guest = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  /** Where it may attach files from. */
  folder: z.string().nullable(),
  /** The digest of its token. */
  credential: z.string(),
})
export type Guest = z.infer<typeof Guest>

export class Guests extends EventEmitter<{ changed: [] }> {
  readonly #database: Database
  #all: Guest[]

  constructor(database: Database) {
    super()
    this.#database = database
    this.#all = this.#read()
  }

  all(): readonly Guest[] {
    return this.#all
  }

  find(id: string): Guest | undefined {
    return this.#all.find((guest) => guest.id === id)
  }

  /** One that is enrolled already keeps its id, and whatever is not given again. */
  enroll(name: string, description?: string, folder?: string): { id: string; token: string } {
    const known = this.#all.find((guest) => guest.name === name)
    const id = known?.id ?? newId('g')
    const { token, digest } = newCredential()
    this.#database
      .prepare(
        'INSERT OR REPLACE INTO guests (id, name, description, folder, credential) VALUES (?, ?, ?, ?, ?)',
      )
      .run(
        id,
        name,
        description ?? known?.description ?? '',
        folder ?? known?.folder ?? null,
        digest,
      )
    this.#reread()
    return { id, token }
  }

  remove(id: string): void {
    this.#database.prepare('DELETE FROM guests WHERE id = ?').run(id)
    this.#reread()
  }

  #reread(): void {
    this.#all = this.#read()
    this.emit('changed')
  }

  #read(): Guest[] {
    return Guest.array().parse(this.#database.prepare('SELECT * FROM guests ORDER BY name').all())
  }
}
