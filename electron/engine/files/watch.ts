import { type FSWatcher, watchFile as pollFile, unwatchFile, watch } from 'node:fs'
import { basename, dirname } from 'node:path'

/** An editor's save, or a checkout, is several events. */
export const SETTLE_MS = 50
/** Only for where the system has no watch left to give. */
const POLL_MS = 250

/**
 * Watches paths, also before they exist. Folders are watched and not files, because editors save by
 * renaming. Folders come and go, so after each change a new set takes the place of this one.
 */
export class Watches {
  readonly #watchers: FSWatcher[] = []
  readonly #changed: () => void

  constructor(changed: () => void) {
    this.#changed = changed
  }

  folder(dir: string, matters: (name: string) => boolean): void {
    const notice = (_: string, name: string | null): void => {
      if (name === null || name === basename(dir) || matters(name)) this.#changed()
    }
    try {
      this.#watchers.push(watch(dir, notice).on('error', () => {}))
    } catch {
      if (dir !== dirname(dir)) this.entry(dir)
    }
  }

  entry(path: string): void {
    this.folder(dirname(path), (name) => name === basename(path))
  }

  close(): void {
    for (const watcher of this.#watchers) watcher.close()
  }
}

/**
 * Tells of each change to one file, and returns the way to stop. The file need not be there, but
 * every change in its folder wakes this process.
 */
export function watchName(path: string, listener: () => void): () => void {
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
