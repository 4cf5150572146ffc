import { messageOf } from '#shared/refusal'
import { clock } from '#shared/time/clock'
import { log } from './log'
import { Station } from './station'

// The entry of the built-in routers: `routers.js RUNTIME run`, in a peer's pane.

const ROUTERS: Record<string, () => Promise<(station: Station) => void | Promise<void>>> = {
  web: async () => (await import('./web/start')).startWeb,
  telegram: async () => (await import('./telegram/start')).startTelegram,
  notifier: async () => (await import('./notifier/start')).startNotifier,
  voicetalk: async () => (await import('./voice/start')).startVoice,
}

/** The last lines of a pane become the reason of a failed peer. */
function die(error: unknown): never {
  log(messageOf(error))
  process.exit(1)
}

process.on('uncaughtException', die)
const [, , runtime = '', verb] = process.argv
const load = ROUTERS[runtime]
if (!load || verb !== 'run') die('Muster starts this by itself. See: muster add --help')
clock.watch()
const station = new Station(process.env)
load()
  .then((start) => start(station))
  .then(() => station.stayConnected())
  .catch(die)
