import { existsSync } from 'node:fs'
import { isAgent } from '#adapters/registry'
import { type Backup, describeRestored, type Restored, type StoreStatus } from '#shared/backup'
import { Refusal } from '#shared/refusal'
import type { Rule } from '#shared/rule'
import type { Core } from '../core'
import type { Doubt } from '../mail/entry'
import type { Store } from './store'

export function serveStore(core: Core, store: Store): void {
  const { hub, disk } = core
  const status = (): StoreStatus => {
    const { incidents, allowRules = [], guessed = [] } = store.offer.current ?? {}
    const offer = incidents ? { incidents, allowRules, guessed } : null
    return { diskFull: disk.full, offer, restoreFailure: store.restoreFailure }
  }
  const tell = (): void => hub.broadcast('store.changed', status())
  disk.on('full', tell).on('room', tell)

  hub.handle('store.status', () => {
    disk.look()
    return status()
  })
  hub.handle('backup.list', () => store.turns.run(() => store.backups.list()))
  hub.handle('backup.make', () => store.backUp('manual'))
  hub.handle('backup.decline', () =>
    store.turns.run(() => {
      refuseWhileRestoring(store)
      if (!store.offer.current) throw new Refusal('conflict', 'No backup is on offer.')
      store.offer.end()
      tell()
    }),
  )
  hub.handle('backup.restore', async ({ name, allowRules = [] }) => {
    const restored = await store.turns.run(() => stage(core, store, name, allowRules))
    store.restoreFailure = null
    store.restored = describeRestored(restored)
    // Later, so that the caller gets its answer first.
    setImmediate(() => store.emit('reopen'))
    return restored
  })
}

function refuseWhileRestoring({ places }: Store): void {
  if (existsSync(places.staged)) throw new Refusal('conflict', 'A restore is under way.')
}

/** Once this returns, the restore is stored, and is finished by whichever engine next opens the database. */
async function stage(
  { home, fleet, disk }: Core,
  store: Store,
  name: string | undefined,
  chosen: string[],
): Promise<Restored> {
  refuseWhileRestoring(store)
  disk.require()
  const allowRules = chosen.map((id): Rule => {
    const rule = store.offer.current?.allowRules.find((offered) => offered.id === id)
    if (rule) return rule
    throw new Refusal('not-found', `No allow rule ${id} is on offer. See them with: muster backup`)
  })
  const agents = fleet.all().filter(({ config }) => isAgent(config))
  const doubts = agents.map(({ id, config: { runtime }, conversation }) => [
    id,
    JSON.stringify({ runtime, conversation, overruled: false } satisfies Doubt),
  ])
  return store.run('stage', {
    sources: await sourcesOf(store, name),
    present: home.database,
    staging: store.places.staged,
    scratch: store.places.scratch,
    removed: store.roster.removed(),
    allowRules,
    doubts: Object.fromEntries(doubts),
    now: Date.now(),
  })
}

/** Oldest first. Each damaged file follows its backup, since what is legible in it is newer. */
async function sourcesOf(store: Store, name: string | undefined): Promise<string[]> {
  const { backups, offer } = store
  const pathOf = (backup: Backup | null): string[] => (backup ? [backups.pathOf(backup.name)] : [])
  const named = name === undefined ? null : await soundBackup(store, name)
  if (offer.current) {
    const offered = offer.current.incidents.flatMap(({ backup, setAside }) => [
      ...(named ? [] : pathOf(backup)),
      ...(setAside ? [setAside] : []),
    ])
    return [...new Set([...pathOf(named), ...offered])]
  }
  const backup = named ?? (await backups.lastGood())
  if (backup) return pathOf(backup)
  throw new Refusal('not-found', 'There is no backup to restore. Make one with: muster backup make')
}

async function soundBackup({ backups }: Store, name: string): Promise<Backup> {
  const file = backups.files().find((found) => found.name === name)
  if (!file)
    throw new Refusal('not-found', `There is no backup ${name}. List them with: muster backup ls`)
  const backup = await backups.describe(file, true)
  if (backup.contents) return backup
  throw new Refusal('invalid', `${name} is damaged, or from a newer Muster. Choose another backup.`)
}
