import { messageOf } from '#shared/refusal'
import { resolveHome } from '../engine/home'
import { runRelay } from './run'
import { serveWorker, WorkerOptions } from './worker'

// The entry of `muster relay run` and `muster worker serve`, neither of which needs an engine.

const home = resolveHome(process.env)
const [, , verb, options = '{}'] = process.argv
const stopping = new AbortController()
// `disconnect` comes when the command that re-executed this process is killed.
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect'])
  process.on(event, () => stopping.abort())
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

try {
  if (verb === 'run') await runRelay(home, stopping.signal)
  else await serveWorker(home, WorkerOptions.parse(JSON.parse(options)), stopping.signal)
  process.exit(0)
} catch (error) {
  console.error(`muster: ${messageOf(error)}`)
  process.exit(1)
}
