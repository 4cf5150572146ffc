import { watchFile as pollFile, unwatchFile, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { LOG_FILE } from './log'

/** Only for where the system has no watch left to give. */
const POLL_MS = 250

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

/** The file need not be there, but every change in its folder wakes this process. */
function watchName(path: string, listener: () => void): () => void {
  const name = basename(path)
  try {
    const watcher = watch(dirname(path), (_, changed) => changed === name && listener())
    watcher.on('error', () => {})
    return () => watcher.close()
  } catch {
    const changed = (): void => listener()
    pollFile(path, { interval: POLL_MS, persistent: false }, changed)
    return () => unwatchFile(path, changed)
  }
}
