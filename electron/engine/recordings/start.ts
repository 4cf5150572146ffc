import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Absence } from '#shared/recording/absence'
import { messageOf } from '#shared/refusal'
import { switchDraft } from '../activity/drafts'
import type { Journal } from '../activity/journal'
import { timeOfEnd } from '../activity/launches'
import type { Core } from '../core'
import type { RunId } from '../lifecycle/runs'
import { Archive } from './archive'
import { capsOf, segmentBytes } from './caps'
import { Recorder } from './recorder'

/** Small enough to encode between two keystrokes. */
const PIECE_BYTES = 256 * 1024

/** Records every running peer while the settings say so, and hands out what is kept. */
export function startRecordings(core: Core, journal: Journal): void {
  const { home, hub, fleet, runs, settings, notices, disk } = core
  const archive = new Archive(join(home.root, 'recordings'), () => capsOf(settings.current))
  const recorders = new Map<string, Recorder>()
  /** The last writes of each peer's latest recorder. */
  const stopping = new Map<string, Promise<void>>()

  let closed = false
  let troubleTold = false
  const failed = (error: unknown): void => {
    if (disk.report(error)) return
    if (!troubleTold) notices.add(`Recordings will have gaps: ${messageOf(error)}`)
    troubleTold = true
  }
  const start = ({ peer, launch }: RunId, inherited: boolean): void => {
    const dir = home.launchDir(peer)
    if (closed || !settings.current.record || recorders.has(peer) || !existsSync(dir)) return
    const recorder = new Recorder({
      peer,
      launch,
      dir,
      inherited,
      archive,
      failed,
      since: journal.lastTime('recording-on'),
      segmentBytes: () => segmentBytes(capsOf(settings.current)),
      snapshot: () => runs.find(peer)?.pane.snapshot(0) ?? null,
    })
    recorders.set(peer, recorder)
  }
  const stop = (peer: string, end?: Parameters<Recorder['stop']>[0]): void => {
    const recorder = recorders.get(peer)
    recorders.delete(peer)
    if (recorder) stopping.set(peer, recorder.stop(end))
  }
  const wasOff = (at?: number): boolean =>
    journal.lastTime('recording-off', at) > journal.lastTime('recording-on', at)
  const noteSwitch = (at = Date.now()): void => {
    const { record } = settings.current
    if (record === wasOff()) journal.add(switchDraft(record, at))
  }

  archive.on('enforced', () => {
    for (const recorder of recorders.values()) recorder.renew()
  })
  disk.on('room', () => {
    for (const recorder of recorders.values()) recorder.renew({ afterLoss: true })
  })
  if (settings.current.record) noteSwitch()
  // Turned off while no engine ran, it has been off in effect since the last write.
  archive.load().then((lastWrite) => {
    noteSwitch(lastWrite ? Math.max(lastWrite, journal.lastTime('recording-on')) + 1 : undefined)
  }, failed)
  // Before they are found again, since the log of one that has died meanwhile is worth keeping.
  for (const { id, launch } of fleet.all()) if (launch) start({ peer: id, launch: launch.id }, true)

  runs.on('opened', (run) => {
    start(run, false)
    recorders.get(run.peer)?.wake()
  })
  runs.on('ended', (peer, { exit }) =>
    stop(peer, { why: 'exited', at: timeOfEnd(home.launchDir(peer), exit) }),
  )
  fleet.on('removed', (peer) => {
    const written = stopping.get(peer) ?? Promise.resolve()
    stopping.set(peer, written.then(() => archive.forget(peer)).catch(failed))
  })
  settings.on('changed', ({ record }) => {
    noteSwitch()
    if (record) for (const run of runs.all()) start(run, false)
    else for (const peer of recorders.keys()) stop(peer, { why: 'off', at: Date.now() })
    archive.enforce().catch(failed)
  })
  core.onClose(async () => {
    closed = true
    for (const peer of recorders.keys()) stop(peer)
    await Promise.all(stopping.values())
    await archive.close()
  })

  const absenceAt = async (peer: string, at: number, kept: boolean): Promise<Absence | null> => {
    if (!fleet.find(peer)) return 'removed'
    if (wasOff(at)) return 'off'
    if (!(await journal.wasRunning(peer, at))) return 'not-running'
    return kept ? null : 'dropped'
  }
  hub.handle('recording.find', async ({ peer, from, at, to }) => {
    await Promise.all([stopping.get(peer), recorders.get(peer)?.catchUp()])
    const all = await archive.segmentsOf(peer)
    const first = all.findLastIndex(({ start }) => start <= from)
    const segments = all
      .filter(({ start }, index) => index >= first && start <= to)
      .map(({ start, bytes }) => ({ start, bytes }))
    const kept = all.some(({ start }) => start <= at)
    return { segments, absence: await absenceAt(peer, at, kept) }
  })
  hub.handle('recording.read', async ({ offset, ...segment }) => ({
    base64: (await archive.read(segment, offset, PIECE_BYTES)).toString('base64'),
  }))
}
