import { z } from 'zod'
import { Backup, Restored, StoreStatus } from '../backup'
import { Done, None, owner } from './declare'

export const storeCommands = {
  'store.status': owner(None, StoreStatus),
  /** Newest first. */
  'backup.list': owner(None, z.array(Backup)),
  'backup.make': owner(None, Backup),
  /**
   * Adds what the database lacks, from the offer or else the latest backup. `allowRules` are ids
   * from the offer. After its answer the engine opens the result, so every client connects again.
   */
  'backup.restore': owner(
    z.object({ name: z.string().optional(), allowRules: z.array(z.string()).optional() }),
    Restored,
  ),
  /** Ends the offer. No file is deleted. */
  'backup.decline': owner(None, Done),
} as const

export const storeEvents = {
  /** What `store.status` now gives. */
  'store.changed': StoreStatus,
} as const
