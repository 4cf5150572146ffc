import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { z } from 'zod'
import { describeIssue, messageOf, Refusal } from '#shared/refusal'
import { readJsonFile } from './json-file'
import { writeWhole } from './replace'
import { causeOf } from './text'

/**
 * A few records that no backup should bring back, a private JSON file each. A change is stored
 * before it is known. A file that cannot be read is named and left, and the rest load.
 */
export class RecordFolder<T extends { id: string }> {
  readonly #folder: string
  readonly #changed: () => void
  readonly #records = new Map<string, T>()

  constructor(
    folder: string,
    schema: z.ZodType<T>,
    { changed, notify }: { changed(): void; notify(text: string): void },
  ) {
    this.#folder = folder
    this.#changed = changed
    const names = existsSync(folder) ? readdirSync(folder) : []
    for (const name of names.filter((one) => /^\w+\.json$/.test(one))) {
      const path = join(folder, name)
      try {
        const { data, error } = schema.safeParse(readJsonFile(path))
        if (error) throw new Error(`${path} is damaged (${describeIssue(error)}).`)
        if (`${data.id}.json` !== name) throw new Error(`${path} is not named after its id.`)
        this.#records.set(data.id, data)
      } catch (error) {
        notify(`${messageOf(error)} It is left as it is, and not used.`)
      }
    }
  }

  all(): T[] {
    return [...this.#records.values()]
  }

  find(id: string): T | undefined {
    return this.#records.get(id)
  }

  put(record: T): T {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
      writeWhole(this.#pathOf(record), `${JSON.stringify(record, null, 2)}\n`, 0o600, true)
    } catch (error) {
      throw new Refusal('failed', `Cannot write ${this.#pathOf(record)}: ${causeOf(error)}.`)
    }
    this.#records.set(record.id, record)
    this.#changed()
    return record
  }

  remove(record: T): void {
    rmSync(this.#pathOf(record), { force: true })
    this.#records.delete(record.id)
    this.#changed()
  }

  #pathOf({ id }: T): string {
    return join(this.#folder, `${id}.json`)
  }
}
