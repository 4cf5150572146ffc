import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '#shared/refusal'
import type { Environment } from '../contract'

const DAY_MS = 24 * 60 * 60_000
const NAME = /^rollout-.{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl$/
const IN_HOME = /^(.*)\/(?:sessions\/\d{4}\/\d\d\/\d\d|archived_sessions)\/[^/]+$/

/** One file of a thread's record. A rewind leaves it as it is, and goes on in another. */
export interface Rollout {
  /** The thread's own for its first file. Ids sort by age. */
  id: string
  thread: string
  path: string
}

export const codexHome = (env: Partial<Environment>): string =>
  env.CODEX_HOME || join(env.HOME ?? '', '.codex')

/** The Codex home that holds this rollout. */
export const homeOf = (path: string | null): string | null => IN_HOME.exec(path ?? '')?.[1] ?? null

/** The rollouts in a home, oldest first: at least those that began with this id or after it. */
export function rolloutsSince(home: string, id: string): Rollout[] {
  const first = firstDay(id)
  const folders = (day: string): string[] => {
    if (day < first.slice(0, day.length)) return []
    const folder = join(home, 'sessions', day)
    if (day.length >= 'YYYY/MM/DD'.length) return [folder]
    return namesIn(folder).flatMap((name) => folders(join(day, name)))
  }
  return [...folders(''), join(home, 'archived_sessions')]
    .flatMap((folder) =>
      namesIn(folder).flatMap((name) => {
        const [, thread, later] = NAME.exec(name) ?? []
        return thread ? { id: later ?? thread, thread, path: join(folder, name) } : []
      }),
    )
    .sort((one, other) => (one.id < other.id ? -1 : 1))
}

/** A version 7 UUID starts with its time. Folders are named in local time, hence the day to spare. */
function firstDay(id: string): string {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? []
  if (!high) return ''
  const began = Number.parseInt(`${high}${low}`, 16)
  return new Date(began - DAY_MS).toISOString().slice(0, 10).replaceAll('-', '/')
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return []
    throw error
  }
}
