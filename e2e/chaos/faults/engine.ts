import { setTimeout as sleep } from 'node:timers/promises'
import { signal, untilEnded } from '../../world/processes'
import type { Fault, Host } from '../fault'

/** tmux pauses a pane for a client that is a second behind. */
const FREEZE_MS = { least: 200, most: 2000 }
/** Longer than the engine waits for tmux, so it wakes to timers that are due and answers that have come. */
const LONG_FREEZE = { ms: 16_000, oneIn: 12 }

function freeze(kind: string, host: Host): Fault {
  return {
    kind,
    hosts: [host],
    async strike(stage, random) {
      const pid = stage.enginePid()
      const long = random.int(1, LONG_FREEZE.oneIn) === 1
      const ms = long ? LONG_FREEZE.ms : random.int(FREEZE_MS.least, FREEZE_MS.most)
      signal(pid, 'SIGSTOP')
      const over = sleep(ms)
      return {
        what: `SIGSTOP to the engine for ${ms} ms or more`,
        heal: () => over.then(() => signal(pid, 'SIGCONT')),
      }
    },
  }
}

export const engineFaults: Fault[] = [
  {
    kind: 'engine-kill',
    hosts: ['window'],
    async strike(stage) {
      await stage.closeWindow('kill')
      return { what: 'SIGKILL to the window and its engine', heal: () => stage.openWindow() }
    },
  },
  freeze('engine-freeze', 'window'),
  {
    kind: 'serve-kill',
    hosts: ['serve'],
    async strike(stage) {
      const pid = stage.enginePid()
      signal(pid, 'SIGKILL')
      // The window takes over by itself.
      return { what: 'SIGKILL to the engine under its window', heal: () => untilEnded(pid) }
    },
  },
  freeze('serve-freeze', 'serve'),
]
