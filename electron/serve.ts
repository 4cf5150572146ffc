import { setTimeout as sleep } from 'node:timers/promises'
import { Client } from '#shared/protocol/client'
import { isRefusal, messageOf } from '#shared/refusal'
import { type Engine, startEngine } from './engine/engine'
import { resolveHome } from './engine/home'
import { connectToEngine } from './engine/server/socket-link'

/** An engine that is on its way out holds the home for a moment longer. */
const TAKEOVER = { tries: 20, everyMs: 100 }

const home = resolveHome(process.env)
const host = process.argv.includes('--background') ? 'background' : 'serve'

/** A service takes over from an engine that a window or a console left, and waits for any other. */
const SERVICE = { on: process.argv.includes('--service'), everyMs: 2000 }

async function dismissBackgroundEngine(): Promise<boolean> {
  const engine = new Client(await connectToEngine(home))
  const isLeftOver = (await engine.call('engine.info', {})).host === 'background'
  if (isLeftOver) await engine.call('engine.shutdown', {})
  engine.close()
  return isLeftOver
}

async function start(): Promise<Engine> {
  for (let tries = 1; ; tries++) {
    try {
      return await startEngine({ home, host })
    } catch (error) {
      const taken = isRefusal(error, 'conflict')
      if (!taken || (tries === TAKEOVER.tries && !SERVICE.on)) throw error
      const waitsLong = SERVICE.on && !(await dismissBackgroundEngine().catch(() => true))
      await sleep(waitsLong ? SERVICE.everyMs : TAKEOVER.everyMs)
      if (closing) process.exit(0)
    }
  }
}

// One feature's bug must not take the approvals and the mail of the whole fleet with it.
for (const event of ['unhandledRejection', 'uncaughtException']) process.on(event, console.error)
// The terminal that it logs to may go away first.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

let closing = false
const starting = start()
const close = (): void => {
  closing = true
  starting.then((engine) => engine.close()).catch(() => {})
}
// `disconnect` comes when the `muster serve` that re-executed this process is killed.
for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, close)

try {
  const engine = await starting
  console.log(
    `Muster serves ${home.root} (pid ${process.pid}). Ending it leaves the peers running.`,
  )
  await engine.closed
  process.exit(0)
} catch (error) {
  console.error(`muster: ${messageOf(error)}`)
  process.exit(1)
}
