import { Refusal } from '#shared/refusal'
import { type Inspection, inspect } from './inspect'

/** Looks at a database that is about to be opened, and throws if a later release has written it. */
export function refuseNewer(path: string, migrations: readonly string[]): Inspection {
  const found = inspect(path)
  if ((found.version ?? 0) <= migrations.length) return found
  throw new Refusal(
    'failed',
    `${path} was written by a newer Muster (its version is ${found.version}, and this one reads up to ${migrations.length}), and is left untouched. Upgrade Muster to open it.`,
  )
}
