import type { Attempt, Model, Post, Problem, Project, Seat, Task } from '#shared/desk/records'

export interface DeskSettings {
  executables: Record<string, string[]>
  advisor: boolean
}

/** What one file of the Desk holds. */
export type Content =
  | { kind: 'settings'; value: DeskSettings }
  | { kind: 'models'; value: Model[] }
  | { kind: 'project'; value: Project }
  | { kind: 'seat'; value: Seat }
  | { kind: 'task'; value: Task }
  | { kind: 'attempt'; value: Attempt }
  | { kind: 'post'; value: Post }
  | { kind: 'problem'; value: Problem }

/** `file` is relative to the Desk. `stamp` differs whenever its bytes do. */
export type Entry = Content & { file: string; stamp: string }

export interface Scan {
  changed: Entry[]
  removed: string[]
  /** Those in which a change would matter. */
  folders: string[]
}

/** Sets a value in a document. Undefined takes the key out. */
export type Patch = [path: (string | number)[], value: unknown]

/** What the Desk's thread does. */
export interface Jobs {
  /** Against the scan before, if that was of the same folder. */
  scan(dir: string): Scan
  /** Keeps comments and unknown keys. It throws unless the result reads as that file should. */
  edit(file: string, text: string, patches: Patch[]): string
}

export const stampOf = (stats: {
  size: number
  mtimeMs: number
  ctimeMs: number
  ino: number
}): string => `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`

/** A patch for each field. Null and an empty text take the key out, and undefined leaves it alone. */
export function patchesOf(fields: Record<string, unknown>): Patch[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [[key], value === null || value === '' ? undefined : value])
}
