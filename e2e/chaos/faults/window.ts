import { crashPage } from '../../harness/page-crash'
import type { Fault, Stage } from '../fault'

/** A window reloads this many crashed pages within a minute, and then asks its owner. */
const RELOADS = 3

/** By the window's pid. */
const crashes = new Map<number, number>()

async function crash(stage: Stage): Promise<void> {
  if (crashes.get(stage.window.pid) === RELOADS) {
    crashes.delete(stage.window.pid)
    await stage.closeWindow('quit')
    await stage.openWindow()
  }
  const { window } = stage
  crashes.set(window.pid, (crashes.get(window.pid) ?? 0) + 1)
  await crashPage(window)
}

export const windowFaults: Fault[] = [
  {
    kind: 'renderer-crash',
    async strike(stage) {
      await crash(stage)
      return { what: "SIGKILL to the page's process", heal: () => stage.findPage() }
    },
  },
  {
    kind: 'window-quit',
    async strike(stage) {
      await stage.closeWindow('quit')
      return { what: 'the console is quit', heal: () => stage.openWindow() }
    },
  },
  {
    // A window that hosts the engine is killed by `engine-kill`.
    kind: 'window-kill',
    hosts: ['serve'],
    async strike(stage) {
      await stage.closeWindow('kill')
      return { what: 'SIGKILL to the window over its engine', heal: () => stage.openWindow() }
    },
  },
]
