import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Exit } from '#shared/peer'
import type { Core } from '../core'
import { LOG_FILE } from '../tmux/log'
import { FIRST_SIZE_FILE, readSize } from '../tmux/spawn'
import { type About, exitDraft, launchDraft } from './drafts'
import type { Journal } from './journal'

/** Journals each launch and its end, at the times when they happened, with or without an engine. */
export function journalLaunches(
  { fleet, runs, home }: Core,
  journal: Journal,
  about: (peer: string) => About,
): void {
  // A peer's record has forgotten its launch by the time that the end is told.
  const launches = new Map<string, string>()
  const note = (peer: string): void => {
    const launch = fleet.find(peer)?.launch
    if (launch) launches.set(peer, launch.id)
  }
  for (const { id } of fleet.all()) note(id)
  fleet.on('changed', note)

  runs.on('opened', ({ peer, launch }) => {
    const { config } = fleet.get(peer)
    const at = readSize(home.launchDir(peer), FIRST_SIZE_FILE)?.at ?? Date.now()
    const detail = `${config.runtime} in ${config.cwd}`
    journal.add(launchDraft(about(peer), launch, at, detail))
  })
  runs.on('ended', (peer, ending) => {
    const launch = launches.get(peer) ?? null
    launches.delete(peer)
    // A peer that does not run can be stopped too.
    if (!launch && ending.cause !== 'failed') return
    journal.add(
      exitDraft(about(peer), launch, timeOfEnd(home.launchDir(peer), ending.exit), ending),
    )
  })
}

/** The last output reaches the log a moment after the exit, and a replay of the exit must show it. */
export function timeOfEnd(launchDir: string, exit: Exit | null): number {
  if (!exit) return Date.now()
  const log = statSync(join(launchDir, LOG_FILE), { throwIfNoEntry: false })
  return Math.max(exit.at, Math.round(log?.mtimeMs ?? 0))
}
