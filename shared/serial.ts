/** Runs jobs one at a time, in the order given. A job that fails does not stop the next. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve()
  #unfinished = 0

  get idle(): boolean {
    return this.#unfinished === 0
  }

  run<T>(job: () => T | Promise<T>): Promise<T> {
    this.#unfinished++
    const result = this.#last.then(job).finally(() => this.#unfinished--)
    this.#last = result.catch(() => {})
    return result
  }
}
