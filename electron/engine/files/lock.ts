import { readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, Refusal } from '#shared/refusal'
import { causeOf } from './text'

const WAIT = { tries: 1500, everyMs: 20 }

/** Runs a job while no other process does under this lock. The lock is a link that names its holder. */
export async function withLock<T>(lock: string, job: () => T | Promise<T>): Promise<T> {
  for (let tries = 1; !take(lock); tries++) {
    if (tries === WAIT.tries)
      throw new Refusal('conflict', `Another process holds ${lock}. If none does, remove that.`)
    // Under a second lock, so that two who find it abandoned do not each remove the other's.
    if (isAbandoned(lock) && take(`${lock}.break`)) {
      if (isAbandoned(lock)) rmSync(lock, { force: true })
      rmSync(`${lock}.break`)
    }
    await sleep(WAIT.everyMs)
  }
  try {
    return await job()
  } finally {
    rmSync(lock, { force: true })
  }
}

function take(lock: string): boolean {
  try {
    symlinkSync(`${process.pid}@${hostname()}`, lock)
    return true
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false
    throw new Refusal('failed', `Cannot write in ${dirname(lock)}: ${causeOf(error)}.`)
  }
}

function isAbandoned(lock: string): boolean {
  try {
    const [pid, host] = readlinkSync(lock).split('@')
    return host === hostname() && !process.kill(Number(pid), 0)
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
