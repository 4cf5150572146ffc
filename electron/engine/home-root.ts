import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

// Kept apart from `Home`, so that the app's entry needs no library.

export function homeRoot(env: NodeJS.ProcessEnv): string {
  return resolve(expandTilde(env.MUSTER_HOME || '~/.muster'))
}

/** What only the window keeps: its place, its layout and its caches. */
export function windowFolder(root: string): string {
  return join(root, 'window')
}

export function expandTilde(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir())
}
