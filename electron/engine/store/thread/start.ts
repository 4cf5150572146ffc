import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { Damage } from '../errors'
import type { Answer, RunJob } from './jobs'

/** Runs each job on a thread of its own, which ends with it, so none costs memory between jobs. */
export function jobsOnThreads(): RunJob {
  // Read now, so that an engine goes on running its own build after an upgrade.
  const source = readFileSync(join(import.meta.dirname, 'store.cjs'), 'utf8')
  return (job, ...args) =>
    new Promise((resolve, reject) => {
      let answer: Answer = { problem: 'its thread ended early', kind: 'other' }
      new Worker(source, { eval: true, workerData: { job, args }, execArgv: ['--no-warnings'] })
        .on('message', (message: Answer) => {
          answer = message
        })
        .on('error', reject)
        .on('exit', () => {
          if ('value' in answer) resolve(answer.value as Parameters<typeof resolve>[0])
          else if (answer.kind === 'damage') reject(new Damage(answer.problem))
          else
            reject(new Error(answer.kind === 'full' ? 'database or disk is full' : answer.problem))
        })
    })
}
