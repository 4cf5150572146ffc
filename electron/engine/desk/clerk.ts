import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import { Refusal } from '#shared/refusal'
import { Serial } from '#shared/serial'
import { startBackgroundThread } from '../background-thread'
import type { Jobs } from './entries'

/** Reads and edits the Desk's YAML, off the thread that carries keystrokes. It starts at first use. */
export class Clerk {
  readonly #turns = new Serial()
  #worker: Worker | null = null

  run<J extends keyof Jobs>(job: J, ...args: Parameters<Jobs[J]>): Promise<ReturnType<Jobs[J]>> {
    return this.#turns.run(async () => {
      this.#worker ??= await this.#start()
      const answered = once(this.#worker, 'message')
      this.#worker.postMessage({ job, args })
      const [answer] = await answered
      if ('problem' in answer) throw new Refusal('invalid', answer.problem)
      return answer.value
    })
  }

  close(): Promise<unknown> {
    return this.#turns.run(() => this.#worker?.terminate())
  }

  async #start(): Promise<Worker> {
    const source = await readFile(join(import.meta.dirname, 'desk.cjs'), 'utf8')
    return startBackgroundThread(source, '').on('error', (error) => {
      console.error("The Desk's thread:", error)
      this.#worker = null
    })
  }
}
