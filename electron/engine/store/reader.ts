import type { Worker } from 'node:worker_threads'
import { z } from 'zod'
import { startBackgroundThread } from '../background-thread'

export type Row = Record<string, unknown>
export type Value = string | number | null

/** A thread costs megabytes, and searches come in bursts. */
const IDLE_MS = 10_000

// Source and not a file, so that each bundle that holds the engine stays one file.
const THREAD = `
const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads')
const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
const database = new DatabaseSync(workerData, { readOnly: true })
database.exec('PRAGMA busy_timeout = 5000')
database.function('lowercase', { deterministic: true }, (text) => String(text).toLowerCase())
database.function('give_way', () => {
  giveWay()
  return 0
})
parentPort.on('message', ({ sql, values }) => {
  try {
    parentPort.postMessage({ rows: database.prepare(sql).all(...values) })
  } catch (error) {
    parentPort.postMessage({ problem: error.message })
  }
})`

// Whoever asks checks the rows' fields.
const Answer = z.union([
  z.object({ rows: z.array(z.custom<Row>()) }),
  z.object({ problem: z.string() }),
])

interface Thread {
  worker: Worker
  /** The thread answers in the order in which it is asked. */
  waiting: { resolve(rows: Row[]): void; reject(error: unknown): void }[]
}

/**
 * SQL for where a word in lower case first occurs in a text, in any case, or 0; and its value.
 * SQLite's `lower` knows only ASCII, but takes half as long as a call of JavaScript for each row.
 */
export function placeOf(word: string, text: string): [sql: string, value: string] {
  const lower = /^\p{ASCII}*$/u.test(word) ? 'lower' : 'lowercase'
  return [`(give_way() + instr(${lower}(${text}), ?))`, word]
}

/** Runs queries that may scan a whole table, off the thread that carries keystrokes. */
export class Reader {
  readonly #path: string
  #thread: Thread | null = null
  #idle: NodeJS.Timeout | undefined

  constructor(path: string) {
    this.#path = path
  }

  all(sql: string, values: Value[]): Promise<Row[]> {
    clearTimeout(this.#idle)
    this.#thread ??= this.#start()
    const { worker, waiting } = this.#thread
    return new Promise((resolve, reject) => {
      waiting.push({ resolve, reject })
      worker.postMessage({ sql, values })
    })
  }

  async close(): Promise<void> {
    clearTimeout(this.#idle)
    const thread = this.#thread
    this.#thread = null
    await thread?.worker.terminate()
  }

  #start(): Thread {
    const worker = startBackgroundThread(THREAD, this.#path)
    const thread: Thread = { worker, waiting: [] }
    const failAll = (error: unknown): void => {
      if (this.#thread === thread) this.#thread = null
      for (const { reject } of thread.waiting.splice(0)) reject(error)
    }
    worker.on('error', failAll)
    worker.on('exit', () => failAll(new Error('The search was cut short. Try again.')))
    worker.on('message', (message) => {
      const answer = Answer.parse(message)
      const asker = thread.waiting.shift()
      if ('rows' in answer) asker?.resolve(answer.rows)
      else asker?.reject(new Error(answer.problem))
      if (thread.waiting.length === 0) this.#idle = setTimeout(() => this.close(), IDLE_MS).unref()
    })
    return thread
  }
}
