import { parentPort, workerData } from 'node:worker_threads'
import { isDamage, isDiskFull } from '../errors'
import { type Answer, JOBS, type Jobs } from './jobs'

function answer({ job, args }: { job: keyof Jobs; args: unknown[] }): Answer {
  try {
    return { value: Reflect.apply(JOBS[job], null, args) }
  } catch (error) {
    const kind = isDamage(error) ? 'damage' : isDiskFull(error) ? 'full' : 'other'
    return { problem: error instanceof Error ? error.message : String(error), kind }
  }
}

parentPort?.postMessage(answer(workerData))
