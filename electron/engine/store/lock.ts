import { rmSync, writeFileSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { Refusal } from '#shared/refusal'
import type { Home } from '../home'
import { isBusy } from './errors'

/**
 * Makes this the home's only engine, and returns the way to let go.
 * SQLite's file lock is the kernel's, so it ends with its process and is never stale.
 */
export function lockHome(home: Home): () => void {
  const lock = new DatabaseSync(home.runFile('engine.lock'))
  try {
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE')
  } catch (error) {
    lock.close()
    if (!isBusy(error)) throw error
    throw new Refusal(
      'conflict',
      `An engine already runs for ${home.root}. End it with: muster shutdown`,
    )
  }
  const unlock = (): void => {
    rmSync(home.runFile('engine.pid'), { force: true })
    lock.close()
  }
  try {
    writeFileSync(home.runFile('engine.pid'), `${process.pid}\n`)
  } catch (error) {
    unlock()
    throw error
  }
  return unlock
}
