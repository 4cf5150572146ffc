import type { RefusalCode } from '#shared/refusal'
import type { Indexer, IndexNews } from './indexer'

// Both ends are of one build, so what passes between the threads is typed and not validated.

export type Job = Exclude<keyof Indexer, 'stop'>

export type ToThread = { type: 'job'; id: number; job: Job; args: unknown[] } | { type: 'close' }

export type News =
  | IndexNews
  /** The file was damaged, and another has taken its place. */
  | { type: 'replaced'; notice: string }

export type FromThread =
  | News
  | { type: 'done'; id: number; value: unknown }
  | { type: 'refused'; id: number; code: RefusalCode; message: string }
