import type { Adapter, SessionEvent } from '#adapters/contract'
import type { RunningStatus } from '#shared/peer'
import { ScreenDialogs } from '../dialogs/screen-dialogs'
import type { Fleet } from '../fleet/fleet'
import { superviseBoot } from '../launch/boot'
import type { TmuxPane } from '../tmux/pane'
import type { Run, RunId, Runs } from './runs'
import { onceReady } from './turns'

type Doing = Pick<RunningStatus, 'activity' | 'detail'>

const UNKNOWN: Doing = { activity: 'unknown', detail: null }
const NO_CHANNEL = 'It reports nothing to Muster, so its state is unknown. Its pane still works.'

interface Supervision extends RunId {
  fleet: Fleet
  runs: Runs
  adapter: Adapter
  pane: TmuxPane
  dir: string
  bootFailed(run: Run, reason: string): void
}

/** Connects to a pane's program, new or found again, and keeps its status true while it runs. */
export function supervise({
  fleet,
  runs,
  adapter,
  pane,
  dir,
  peer,
  launch,
  bootFailed,
}: Supervision): Run {
  const isLive = (): boolean => fleet.get(peer).status.state === 'live'
  const { status: found } = fleet.get(peer)
  // Its cards outlast an engine too. To pass through `unknown` would begin its wait anew.
  let doing: Doing =
    found.state === 'live' && found.activity === 'needs-you'
      ? { activity: found.activity, detail: found.detail }
      : UNKNOWN
  /** The title of a dialog that waits for the owner: one with a card, or any that holds up the boot. */
  const waitsAt: Record<'card' | 'boot', string | null> = { card: null, boot: null }
  const show = (live = isLive()): void => {
    const title = waitsAt.card ?? (live ? null : waitsAt.boot)
    const unblocked = live ? doing : UNKNOWN
    const shown: Doing = title ? { activity: 'needs-you', detail: title } : unblocked
    fleet.update(peer, { status: { state: live ? 'live' : 'starting', pid: pane.pid, ...shown } })
  }

  let markConnected = (): void => {}
  const connected = new Promise<void>((resolve) => {
    markConnected = resolve
  })
  const report = (event: SessionEvent): void => {
    if (event.type === 'connected') markConnected()
    if (event.type === 'activity') {
      doing = { activity: event.activity, detail: event.detail }
      if (isLive()) show()
    }
    runs.emit('event', { peer, launch }, event)
  }

  const context = { dir, pane, report }
  const dialogs =
    adapter.readDialog &&
    new ScreenDialogs({
      ...context,
      connect: adapter.connect,
      read: adapter.readDialog,
      peer: () => ({ ...fleet.get(peer).config, starting: !isLive() }),
      waitsAt(title) {
        waitsAt.card = title
        show()
      },
    })
  const session = dialogs ?? adapter.connect(context)
  const run: Run = { peer, launch, pane, session, holding: new AbortController() }
  runs.add(run)
  if (isLive()) {
    show()
    return run
  }

  void superviseBoot({
    pane,
    connected,
    signal: run.holding.signal,
    readScreen: adapter.readBootScreen ?? (() => ({ type: 'prompt' })),
    answering: () => dialogs?.answering ?? false,
    blocked(title) {
      waitsAt.boot = title
      show()
    },
  }).then((result) => {
    if (result?.type === 'failed') bootFailed(run, result.reason)
    if (result?.type !== 'ready') return
    if (!result.connected) doing = { activity: 'unknown', detail: doing.detail ?? NO_CHANNEL }
    fleet.update(peer, { vitals: onceReady(fleet.get(peer).vitals, Date.now()) })
    show(true)
  })
  return run
}
