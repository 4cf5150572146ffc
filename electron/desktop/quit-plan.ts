import type { EngineInfo } from '#shared/protocol/events'
import type { Settings } from '#shared/settings'

export interface Quitting {
  host: EngineInfo['host']
  onQuit: Settings['onQuit']
  runningPeers: number
  demo: boolean
}

export interface QuitPlan {
  sleepPeers: boolean
  /** What happens to background service: a new engine starts, the present one ends, or neither. */
  background: 'start' | 'end' | null
}

export function planQuit({ host, onQuit, runningPeers, demo }: Quitting): QuitPlan {
  // A `muster serve` is the owner's own, and the demo clears up after itself.
  if (host === 'serve' || demo) return { sleepPeers: false, background: null }
  const wanted = onQuit === 'serve' && runningPeers > 0
  const sleepPeers = onQuit === 'sleep'
  if (host === 'window') return { sleepPeers, background: wanted ? 'start' : null }
  return { sleepPeers, background: wanted ? null : 'end' }
}
