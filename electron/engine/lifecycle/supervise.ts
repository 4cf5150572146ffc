import type { Adapter, SessionEvent } from '#adapters/contract'
import type { RunningStatus } from '#shared/peer'
import type { Fleet } from '../fleet/fleet'
import { superviseBoot } from '../launch/boot'
import type { TmuxPane } from '../tmux/pane'
import type { Run, RunId, Runs } from './runs'

const NO_CHANNEL = 'It reports nothing to Muster, so its state is unknown. Its pane still works.'

export interface Supervision extends RunId {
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
  type Doing = Pick<RunningStatus, 'activity' | 'detail'>
  const show = (state: RunningStatus['state'], doing: Doing): void =>
    fleet.update(peer, { status: { state, pid: pane.pid, ...doing } })
  const isLive = (): boolean => fleet.get(peer).status.state === 'live'

  let doing: Doing = { activity: 'unknown', detail: null }
  let markConnected = (): void => {}
  const connected = new Promise<void>((resolve) => {
    markConnected = resolve
  })
  const report = (event: SessionEvent): void => {
    if (event.type === 'connected') markConnected()
    if (event.type === 'activity') {
      doing = { activity: event.activity, detail: event.detail }
      if (isLive()) show('live', doing)
    }
    runs.emit('event', { peer, launch }, event)
  }

  const session = adapter.connect({ dir, pane, report })
  const run: Run = { peer, launch, pane, session, holding: new AbortController() }
  runs.add(run)
  if (isLive()) {
    show('live', doing)
    return run
  }

  void superviseBoot({
    pane,
    connected,
    signal: run.holding.signal,
    readScreen: adapter.readBootScreen ?? (() => ({ type: 'prompt' })),
    trust: () => fleet.get(peer).config.trust,
    blocked: (title) =>
      show('starting', { activity: title ? 'needs-you' : 'unknown', detail: title }),
  }).then((result) => {
    if (result?.type === 'failed') bootFailed(run, result.reason)
    else if (result)
      show(
        'live',
        result.connected ? doing : { activity: 'unknown', detail: doing.detail ?? NO_CHANNEL },
      )
  })
  return run
}
