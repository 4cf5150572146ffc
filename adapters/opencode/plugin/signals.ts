// A plugin of OpenCode's TUI, since signals reach only the main thread.
import { constants } from 'node:os'

/** OpenCode answers these by exiting with status 0, which would read as the owner's `/exit`. */
const ENDING = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT'] as const

/** As a shell reports a program that a signal has ended. */
const SIGNALLED = 128

export default {
  id: 'muster-signals',
  async tui(): Promise<void> {
    for (const name of ENDING) {
      process.prependOnceListener(name, () =>
        process.once('exit', () => {
          process.exitCode = SIGNALLED + constants.signals[name]
        }),
      )
    }
  },
}
