import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Worker } from 'node:worker_threads'
import { messageOf, Refusal } from '#shared/refusal'
import { startBackgroundThread } from '../background-thread'
import type { Indexer } from './indexer'
import type { FromThread, Job, News, ToThread } from './messages'

/** A thread costs tens of megabytes, which a fleet at rest has no use for, and little to start. */
const IDLE_MS = 10_000

interface Running {
  worker: Worker
  waiting: Map<number, { resolve(value: unknown): void; reject(error: Refusal): void }>
  exited: Promise<unknown>
}

/** The indexer, on a thread that starts when there is work for it. */
export class HistoryThread {
  // Read now, so that an engine goes on running its own build after an upgrade.
  readonly #source = readFileSync(join(import.meta.dirname, 'history.cjs'))
  readonly #path: string
  readonly #hear: (news: News) => void
  #running: Running | null = null
  #idle: NodeJS.Timeout | undefined
  #nextId = 1
  #closed = false

  constructor(path: string, hear: (news: News) => void) {
    this.#path = path
    this.#hear = hear
  }

  run<J extends Job>(
    job: J,
    ...args: Parameters<Indexer[J]>
  ): Promise<Awaited<ReturnType<Indexer[J]>>> {
    if (this.#closed)
      return Promise.reject(new Refusal('no-engine', 'The engine is shutting down.'))
    clearTimeout(this.#idle)
    this.#running ??= this.#start()
    const { worker, waiting } = this.#running
    const id = this.#nextId++
    return new Promise((resolve, reject) => {
      waiting.set(id, { resolve, reject })
      worker.postMessage({ type: 'job', id, job, args } satisfies ToThread)
    })
  }

  /** What it has been told is stored first. */
  close(): Promise<void> {
    this.#closed = true
    return this.#rest()
  }

  async #rest(): Promise<void> {
    clearTimeout(this.#idle)
    const running = this.#running
    this.#running = null
    running?.worker.postMessage({ type: 'close' } satisfies ToThread)
    await running?.exited
  }

  #start(): Running {
    const worker = startBackgroundThread(String(this.#source), this.#path)
    const exited = new Promise((resolve) => worker.on('exit', resolve))
    const running: Running = { worker, waiting: new Map(), exited }
    const { waiting } = running
    const failAll = (cause: string): void => {
      if (this.#running === running) this.#running = null
      for (const { reject } of waiting.values()) {
        reject(new Refusal('failed', `The history's thread has ended (${cause}).`))
      }
      waiting.clear()
    }
    worker.on('error', (error) => failAll(messageOf(error)))
    worker.on('exit', (status) => failAll(`status ${status}`))
    worker.on('message', (message: FromThread) => {
      if (message.type !== 'done' && message.type !== 'refused') return this.#hear(message)
      const asker = waiting.get(message.id)
      waiting.delete(message.id)
      if (message.type === 'done') asker?.resolve(message.value)
      else asker?.reject(new Refusal(message.code, message.message))
      if (waiting.size > 0 || this.#running !== running) return
      this.#idle = setTimeout(() => this.#rest(), IDLE_MS).unref()
    })
    return running
  }
}
