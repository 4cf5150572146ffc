import { EventEmitter } from 'node:events'
import { closeSync, constants, openSync, rmSync, statSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { isOver, Job, MAX_JOB_BYTES } from '#shared/job'
import { Refusal } from '#shared/refusal'
import { RecordFolder } from '../files/record-folder'
import { bytesOf } from '../files/replace'

/** Of those that are over, the latest stay. */
const KEEP_JOBS = 200

/** A new field needs a default. */
export const JobRecord = Job.extend({
  /** The console has the relay's word that it is in the queue, or a host has the console's. */
  posted: z.boolean(),
  /** Its peer has been mailed the result. */
  told: z.boolean(),
})
export type JobRecord = z.infer<typeof JobRecord>

/** Every job, with its output in a file beside it. */
export class JobBook extends EventEmitter<{
  changed: [job: JobRecord, before: JobRecord | undefined]
  output: [id: string]
}> {
  readonly #folder: string
  readonly #records: RecordFolder<JobRecord>

  constructor(folder: string, notify: (text: string) => void) {
    super()
    this.setMaxListeners(0)
    this.#folder = folder
    this.#records = new RecordFolder(folder, JobRecord, {
      changed() {},
      notify,
      maxBytes: 2 * MAX_JOB_BYTES,
    })
  }

  /** Oldest first. */
  all(): JobRecord[] {
    return this.#records.all().sort((a, b) => a.askedAt - b.askedAt)
  }

  find(id: string): JobRecord | undefined {
    return this.#records.find(id)
  }

  get(id: string): JobRecord {
    const job = this.find(id)
    if (job) return job
    throw new Refusal('not-found', `There is no job ${id}. List them with: muster job`)
  }

  add(fields: Pick<Job, 'id' | 'worker' | 'task' | 'repeatable' | 'peer' | 'state'>): JobRecord {
    for (const old of this.all().filter(isOver).slice(0, -KEEP_JOBS)) this.remove(old)
    const now = Date.now()
    const job = this.#records.put({
      ...fields,
      attempts: 0,
      exit: null,
      reason: null,
      askedAt: now,
      since: now,
      posted: false,
      told: false,
    })
    this.emit('changed', job, undefined)
    return job
  }

  change(id: string, changes: Partial<JobRecord>): JobRecord {
    const before = this.get(id)
    const job = { ...before, ...(changes.state && { since: Date.now() }), ...changes }
    // What it writes is of no more use, and would be read at every start.
    if (job.task.type === 'write' && (job.posted || isOver(job)))
      job.task = { ...job.task, base64: '' }
    this.emit('changed', this.#records.put(job), before)
    return job
  }

  remove(job: JobRecord): void {
    this.#records.remove(job)
    this.clearOutput(job.id)
  }

  outputSize(id: string): number {
    return statSync(this.#outputPath(id), { throwIfNoEntry: false })?.size ?? 0
  }

  output(id: string): Buffer {
    return bytesOf(this.#outputPath(id)) ?? Buffer.alloc(0)
  }

  writeOutput(id: string, offset: number, bytes: Buffer): void {
    if (offset + bytes.length > MAX_JOB_BYTES) return
    const file = openSync(this.#outputPath(id), constants.O_WRONLY | constants.O_CREAT, 0o600)
    try {
      writeSync(file, bytes, 0, bytes.length, offset)
    } finally {
      closeSync(file)
    }
    this.emit('output', id)
  }

  clearOutput(id: string): void {
    rmSync(this.#outputPath(id), { force: true })
  }

  #outputPath(id: string): string {
    return join(this.#folder, `${id}.out`)
  }
}
