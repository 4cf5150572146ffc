import type { Fleet } from './fleet/fleet'
import type { Home } from './home'
import type { Runs } from './lifecycle/runs'
import type { Hub } from './server/hub'
import type { Notices } from './server/notices'
import type { SettingsFile } from './settings/settings-file'
import type { Database } from './store/database'
import type { Disk } from './store/disk'
import type { Reader } from './store/reader'

/** What every feature of the engine may stand on. */
export interface Core {
  home: Home
  hub: Hub
  database: Database
  reader: Reader
  disk: Disk
  settings: SettingsFile
  notices: Notices
  fleet: Fleet
  runs: Runs
  /** Closers run in the reverse of the order in which they were given. */
  onClose(closer: () => unknown): void
}
