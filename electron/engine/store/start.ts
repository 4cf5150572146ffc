import { messageOf, Refusal } from '#shared/refusal'
import { sizeOf } from './backups/backups'
import { Schedule } from './backups/schedule'
import { type Database, witness } from './database'
import { type Disk, diskIsFull } from './disk'
import { isDiskFull } from './errors'
import { describeOffer, type Store } from './store'

/** The disk and the file are looked at after a write, and no more often than this. */
const LOOK_MS = 1000
/** A larger database would hold up the next engine for too long. */
const BACKED_UP_AT_CLOSE_BYTES = 16 * 1024 * 1024

interface Ground {
  store: Store
  disk: Disk
  notify(text: string): void
  onClose(closer: () => unknown): void
}

/** Opens the database, and from then on watches for changes to back up, for damage and for a full disk. */
export async function startStore({ store, disk, notify, onClose }: Ground): Promise<Database> {
  const { home, backups } = store
  const unanswered = store.offer.current
  const database = await store.open()
  for (const text of store.news.splice(0)) notify(text)
  // The window has its banner, so only a terminal is told again.
  if (unanswered && unanswered === store.offer.current) console.error(describeOffer(unanswered))

  let failure = ''
  const backUp = async (): Promise<boolean> => {
    try {
      await store.backUp('regular')
      failure = ''
      return true
    } catch (error) {
      const text = `The database has not been backed up: ${messageOf(error)}`
      if (!store.report(error) && !disk.full && text !== failure) notify(text)
      failure = text
      return false
    }
  }
  const schedule = new Schedule({ backUp, lastAt: () => backups.files()[0]?.at ?? 0 })

  let looking: NodeJS.Timeout | undefined
  const look = (): void => {
    looking = undefined
    disk.look()
    if (store.displaced) store.emit('reopen')
  }
  witness(database, {
    wrote() {
      schedule.changed()
      looking ??= setTimeout(look, LOOK_MS).unref()
    },
    failed: (error) => void (store.report(error) || disk.report(error)),
  })

  disk.on('full', () =>
    notify(
      `The disk that holds ${home.root} is full. Peers go on running, but until there is room Muster takes no message, decision or start, and recordings have a gap.`,
    ),
  )
  disk.on('room', () => notify('The disk has room again, and Muster has caught up.'))

  onClose(async () => {
    disk.close()
    clearTimeout(looking)
    const small = sizeOf(home.database) <= BACKED_UP_AT_CLOSE_BYTES
    if (schedule.close() && small && !store.damaged && !store.displaced && !store.offer.current)
      await store.backUp('regular').catch((error) => store.report(error))
    await store.close(database)
  })
  return database
}

/** Turns a command's failure for a full disk or for damage into words that the caller can act on. */
export function explainFailure(store: Store, disk: Disk, error: unknown): unknown {
  if (disk.report(error) && !(error instanceof Refusal))
    return diskIsFull(store.home.root, 'That could not be stored. Free some space, and try again.')
  if (!store.report(error)) return error
  return new Refusal(
    'failed',
    'The database is damaged, and is being set aside. Try again in a moment, and see: muster backup',
  )
}

export function explainFailedStart(root: string, error: unknown): unknown {
  if (!isDiskFull(error)) return error
  return diskIsFull(root, 'The engine cannot start until some space is free. Peers go on running.')
}
