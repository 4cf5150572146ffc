import { watch } from 'node:fs'
import { join } from 'node:path'
import { watchName } from '../files/watch'
import { LOG_FILE } from './log'

/** Tells of each change to a file that is never replaced. Returns the way to stop. */
export function watchFile(path: string, listener: () => void): () => void {
  try {
    const watcher = watch(path, () => listener()).on('error', () => {})
    return () => watcher.close()
  } catch {
    return watchName(path, listener)
  }
}

/** Tells of each write to a pane's log, which is replaced as it is rotated. */
export function watchLog(dir: string, listener: () => void): () => void {
  return watchName(join(dir, LOG_FILE), listener)
}
