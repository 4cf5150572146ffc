import { existsSync, readFileSync, rmSync } from 'node:fs'
import { z } from 'zod'
import { Offer } from '#shared/backup'
import { messageOf } from '#shared/refusal'
import { writeWhole } from '../../files/replace'
import { setAside } from '../../files/text'

const StoredOffer = Offer.extend({
  /** False until the new database is in place, so that the next engine finishes the work. */
  rebuilt: z.boolean(),
})
export type StoredOffer = z.infer<typeof StoredOffer>

/** The offer is a file of its own, and so outlasts engines and further damage. */
export class OfferFile {
  current: StoredOffer | null = null
  readonly #path: string

  constructor(path: string, notify: (text: string) => void) {
    this.#path = path
    if (!existsSync(path)) return
    try {
      this.current = StoredOffer.parse(JSON.parse(readFileSync(path, 'utf8')))
    } catch (error) {
      const cause = error instanceof z.ZodError ? 'it has the wrong shape' : messageOf(error)
      notify(
        `The offer of a backup cannot be read (${cause}), and is set aside as ${setAside(path)}. See the backups with: muster backup ls`,
      )
    }
  }

  /** The names of the backups that it offers. */
  get backups(): string[] {
    return this.current?.incidents.flatMap(({ backup }) => backup?.name ?? []) ?? []
  }

  set(offer: StoredOffer): void {
    writeWhole(this.#path, JSON.stringify(offer, null, 2), 0o600, true)
    this.current = offer
  }

  end(): void {
    rmSync(this.#path, { force: true })
    this.current = null
  }
}
