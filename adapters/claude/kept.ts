import type { z } from 'zod'
import { attempt } from '../attempt'
import { replaceFile } from '../files'
import { readJson } from './spool'

/** A value in the launch's folder, for the next engine too. It holds also on a full disk. */
export class Kept<T> {
  readonly #path: string
  #value: T | null
  #written: string

  constructor(path: string, schema: z.ZodType<T>) {
    this.#path = path
    this.#value = readJson(path, schema)
    this.#written = JSON.stringify(this.#value)
  }

  get value(): T | null {
    return this.#value
  }

  set(value: T | null): void {
    this.#value = value
    this.save()
  }

  /** Writes the value if the file lacks it. One that fails is made up for by the next. */
  save(): void {
    const json = JSON.stringify(this.#value)
    if (json === this.#written) return
    attempt(() => {
      replaceFile(this.#path, json)
      this.#written = json
    })
  }
}
