import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { z } from 'zod'
import { readRecord, writeRecord } from './record-file'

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
    {
      changed,
      notify,
      maxBytes,
    }: { changed(): void; notify(text: string): void; maxBytes?: number },
  ) {
    this.#folder = folder
    this.#changed = changed
    const names = existsSync(folder) ? readdirSync(folder) : []
    for (const name of names.filter((one) => /^\w+\.json$/.test(one))) {
      const path = join(folder, name)
      const record = readRecord(path, schema, notify, maxBytes)
      if (record && `${record.id}.json` === name) this.#records.set(record.id, record)
      else if (record) notify(`${path} is not named after its id, so it is not used.`)
    }
  }

  all(): T[] {
    return [...this.#records.values()]
  }

  find(id: string): T | undefined {
    return this.#records.get(id)
  }

  put(record: T): T {
    writeRecord(this.#pathOf(record), record)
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
