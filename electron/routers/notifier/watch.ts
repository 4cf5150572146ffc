import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { isRefusal } from '#shared/refusal'
import type { Trigger, Watched } from '#shared/schedule'
import { excerpt } from '#shared/visible-text'
import { lastWords, runBounded } from '../../engine/processes/bounded'
import { chore } from '../chore'
import { log } from '../log'
import type { Station } from '../station'
import { Lines } from './lines'

/** The pause before a command that has failed runs again doubles, until one run outlasts the longest. */
const PAUSES = { firstMs: 5000, longestMs: 15 * 60_000 }

/** Runs a schedule's command and tells the engine its lines, until it ends well or `stop` aborts. */
export async function watch(
  station: Station,
  id: string,
  { command, cwd }: Extract<Trigger, { type: 'watch' }>,
  stop: AbortSignal,
): Promise<void> {
  const lines = new Lines()
  let inHand: Watched | null = null
  let ending: Watched | null = null
  const tell = chore(`send what ${id} prints`, async () => {
    while (!stop.aborted) {
      const engine = await station.untilConnected()
      const next = inHand ? null : lines.take(performance.now())
      if (next && 'waitMs' in next) {
        await sleep(next.waitMs)
        continue
      }
      if (next) inHand = { type: 'printed', text: next.text, key: randomUUID() }
      else if (!inHand) [inHand, ending] = [ending, null]
      if (!inHand) return
      await engine.call('schedule.watched', { id, news: inHand }).catch((error: unknown) => {
        if (!isRefusal(error, 'not-found')) throw error
      })
      if (inHand.type === 'printed') log(`${id}: ${excerpt(inHand.text, 100)}`)
      inHand = null
    }
  })

  for (let pause = PAUSES.firstMs; !stop.aborted; pause = Math.min(pause * 2, PAUSES.longestMs)) {
    log(`${id} watches its command.`)
    const began = performance.now()
    const ran = await runBounded({
      argv: ['/bin/sh', '-c', command],
      cwd,
      env: station.commandEnv,
      signal: stop,
      maxBytes: null,
      limitMs: null,
      onOutput(output) {
        lines.add(output)
        tell()
      },
    })
    if (stop.aborted) return
    if (performance.now() - began > PAUSES.longestMs) pause = PAUSES.firstMs
    const how = ran.exit === null ? 'did not run to its end' : `exited with status ${ran.exit}`
    const problem = ran.exit === 0 ? null : `Its command ${how}. ${lastWords(ran)}`.trim()
    lines.end()
    ending = { type: 'ended', problem }
    tell()
    log(problem ? `${id}: ${problem} It runs again in ${pause / 1000} s.` : `${id} is done.`)
    if (!problem) return
    await sleep(pause, null, { signal: stop }).catch(() => {})
  }
}
