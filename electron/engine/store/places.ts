import { join } from 'node:path'
import type { Home } from '../home'

/** Where backups and recovery keep their files. */
export interface Places {
  backups: string
  roster: string
  /** There while the owner has yet to restore or decline. */
  offer: string
  /** What a restore has gathered, until that takes the database's place. */
  staged: string
  scratch: string
}

export function placesIn({ root }: Home): Places {
  return {
    backups: join(root, 'backups'),
    roster: join(root, 'roster'),
    offer: join(root, 'recovery.json'),
    staged: join(root, 'restoring.db'),
    scratch: join(root, 'run', 'scratch.db'),
  }
}
