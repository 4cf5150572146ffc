import { Worker } from 'node:worker_threads'
import type { Job } from './contract'

const LOOK_MS = 25

// As text, so that it needs no file. It ends the process, since a busy main thread hears nothing.
const SOURCE = `
const { workerData: { job, counter } } = require('node:worker_threads')
const cpuMs = () => { const { user, system } = process.cpuUsage(); return (user + system) / 1000 }
const end = (kind, detail) => {
  require('node:fs').writeSync(1, JSON.stringify({ kind, detail }))
  process.kill(process.pid, 'SIGKILL')
}
const parent = process.ppid
let seen = null
setInterval(() => {
  const count = Atomics.load(counter, 0)
  if (count !== seen?.count) seen = { count, cpuMs: cpuMs(), looks: 0 }
  if (process.ppid !== parent) process.kill(process.pid, 'SIGKILL')
  if (process.memoryUsage.rss() > job.memoryBytes)
    end('memory', 'It took over ' + job.memoryBytes / 2 ** 20 + ' MB.')
  if (count > 0 && cpuMs() - seen.cpuMs > job.caseCpuMs)
    end('hang', 'It took over ' + job.caseCpuMs + ' ms of CPU time.')
  if (count > 0 && ++seen.looks * ${LOOK_MS} > job.caseWallMs)
    end('hang', 'It waited for over ' + job.caseWallMs + ' ms.')
}, ${LOOK_MS})`

/** Holds this process to the job's caps, from another thread. Call the result as each case begins. */
export function startWatchdog(job: Job): () => void {
  const counter = new Int32Array(new SharedArrayBuffer(4))
  new Worker(SOURCE, { eval: true, execArgv: [], workerData: { job, counter } })
  return () => void Atomics.add(counter, 0, 1)
}
