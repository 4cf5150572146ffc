import type { Backup } from '#shared/backup'

export type BackupFile = Pick<Backup, 'name' | 'at' | 'reason'>

/** Each is as large as the database. The days reach back past harm that took a while to notice. */
const KEPT = { regular: 3, manual: 3, upgrade: 1, earlierDays: 3 }

/** A burst of work gets one backup, and none falls in an engine's start. */
const SETTLE_MS = 5 * 60_000
/** What is newer than the backup is mostly still legible in a damaged file. */
export const INTERVAL_MS = 60 * 60_000

const NAME = /^muster-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d)-(\d{3}Z)-(regular|manual|upgrade)\.db$/

export function nameOf(at: number, reason: Backup['reason']): string {
  return `muster-${new Date(at).toISOString().replace(/[:.]/g, '-')}-${reason}.db`
}

/** Newest first. Other files are not ours. */
export function backupsAmong(names: string[]): BackupFile[] {
  return names
    .flatMap((name) => {
      const [, hour, minute, second, rest, reason] = NAME.exec(name) ?? []
      const at = Date.parse(`${hour}:${minute}:${second}.${rest}`)
      return Number.isNaN(at) ? [] : [{ name, at, reason: reason as Backup['reason'] }]
    })
    .sort((a, b) => b.at - a.at)
}

/** The names of those that go, of a list that has the newest first. */
export function surplus(backups: BackupFile[], offered: readonly string[]): string[] {
  const latest = (reason: Backup['reason']): BackupFile[] =>
    backups.filter((backup) => backup.reason === reason).slice(0, KEPT[reason])
  const dayOf = ({ at }: BackupFile): string => new Date(at).toISOString().slice(0, 10)
  const lastOfEachDay = backups.filter(
    (backup, index) => backups.findIndex((other) => dayOf(other) === dayOf(backup)) === index,
  )
  const kept = [
    ...latest('regular'),
    ...latest('manual'),
    ...latest('upgrade'),
    ...lastOfEachDay.slice(0, KEPT.earlierDays + 1),
  ]
  return backups
    .filter((backup) => !kept.includes(backup) && !offered.includes(backup.name))
    .map(({ name }) => name)
}

/** How long after a change its backup is made. A clock that was set back adds no wait. */
export function waitAfterChange(lastAt: number, now: number): number {
  return Math.max(SETTLE_MS, Math.min(lastAt + INTERVAL_MS - now, INTERVAL_MS))
}
