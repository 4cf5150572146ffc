import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { replaceFile } from '../files'
import { Setback } from './limit-watch'
import { Permissions } from './protocol'

const Served = z.object({
  type: z.literal('served'),
  socket: z.string(),
  name: z.string(),
  cwd: z.string(),
  /** Its `CODEX_HOME` and `TZ`. */
  home: z.string(),
  timeZone: z.string().nullable(),
  /** What the launch began with, and every later conversation of it is given. */
  permissions: Permissions,
  /** Set if its sandbox is a named profile, which says more than `permissions` can. */
  profile: z.string().optional(),
  /** The conversation in the pane, and those that were there before it. */
  thread: z.string(),
  earlierThreads: z.array(z.string()),
  /** The latest turn whose end has been reported. */
  reportedTurn: z.string().nullable(),
  setback: Setback.nullable(),
})
export type Served = z.infer<typeof Served>

/** All that an engine needs to find a launch again. */
const LaunchNotes = z.discriminatedUnion('type', [
  Served,
  z.object({ type: z.literal('pane-only'), cause: z.string() }),
])
export type LaunchNotes = z.infer<typeof LaunchNotes>

const notesFile = (dir: string): string => join(dir, 'codex.json')

export function writeNotes(dir: string, notes: LaunchNotes): void {
  replaceFile(notesFile(dir), JSON.stringify(notes))
}

/** A full disk must not keep a turn's end from being reported. The next notes say it all again. */
export function updateNotes(dir: string, notes: Served): void {
  try {
    writeNotes(dir, notes)
  } catch {
    // An engine that reads the older notes reports that turn's end once more.
  }
}

export function readNotes(dir: string): LaunchNotes {
  try {
    return LaunchNotes.parse(JSON.parse(readFileSync(notesFile(dir), 'utf8')))
  } catch {
    return { type: 'pane-only', cause: `${notesFile(dir)} cannot be read` }
  }
}
