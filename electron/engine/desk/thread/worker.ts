import { parentPort } from 'node:worker_threads'
import { messageOf } from '#shared/refusal'
import type { Jobs } from '../entries'
import { editDocument } from './documents'
import { Scanner } from './scan'

const scanner = new Scanner()
const jobs: Jobs = { scan: (dir) => scanner.scan(dir), edit: editDocument }

parentPort?.on('message', ({ job, args }: { job: keyof Jobs; args: unknown[] }) => {
  try {
    parentPort?.postMessage({ value: Reflect.apply(jobs[job], undefined, args) })
  } catch (error) {
    parentPort?.postMessage({ problem: messageOf(error) })
  }
})
