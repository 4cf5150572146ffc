import { parentPort, workerData } from 'node:worker_threads'
import { adapterFor } from '#adapters/registry'
import { messageOf, Refusal } from '#shared/refusal'
import { isDamage } from '../store/errors'
import { HistoryDatabase } from './database'
import { Indexer } from './indexer'
import type { FromThread, Job, ToThread } from './messages'

const path = String(workerData)
const tell = (message: FromThread): void => parentPort?.postMessage(message)
const underWay = new Set<Promise<void>>()

let open: { database: HistoryDatabase; indexer: Indexer } | null = null

function use(database: HistoryDatabase): Indexer {
  const transcriptsOf = (runtime: string) => adapterFor(runtime).transcripts
  open = { database, indexer: new Indexer({ database, transcriptsOf, tell, now: Date.now }) }
  return open.indexer
}

/** SQLite finds damage only when it comes to the page, so any job may be the one that meets it. */
async function run(job: Job, args: unknown[]): Promise<unknown> {
  const on = (indexer: Indexer): unknown => Reflect.apply(indexer[job], indexer, args)
  let indexer: Indexer | undefined
  try {
    indexer = open?.indexer ?? use(HistoryDatabase.open(path))
    return await on(indexer)
  } catch (error) {
    if (open && open.indexer !== indexer) return on(open.indexer)
    if (!isDamage(error)) throw error
    open?.database.close()
    open = null
    const notify = (notice: string): void => tell({ type: 'replaced', notice })
    return on(use(HistoryDatabase.replace(path, error, notify)))
  }
}

async function answer({ id, job, args }: Extract<ToThread, { type: 'job' }>): Promise<void> {
  try {
    tell({ type: 'done', id, value: await run(job, args) })
  } catch (error) {
    if (error instanceof Refusal)
      tell({ type: 'refused', id, code: error.code, message: error.message })
    else
      tell({
        type: 'refused',
        id,
        code: 'failed',
        message: `Cannot use ${path}: ${messageOf(error)}.`,
      })
  }
}

async function close(): Promise<void> {
  open?.indexer.stop()
  await Promise.all(underWay)
  open?.database.close()
  parentPort?.close()
}

parentPort?.on('message', (message: ToThread) => {
  if (message.type === 'close') return void close()
  const answering = answer(message).finally(() => underWay.delete(answering))
  underWay.add(answering)
})
