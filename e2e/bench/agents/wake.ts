import { setTimeout as sleep } from 'node:timers/promises'
import { interleave, median, type Scenario } from '../scenario'
import { endBare, hasDraft, showsPrompt, startBare } from './claude'
import { Console } from './console'
import { now } from './watched-pane'

const ROUNDS = 9
/** What the last sample left to do, such as indexing and drawing, is done within this. */
const REST_MS = 300
const KEY = 'x'

/**
 * From running `muster start`, or tmux, until Claude has taken a key. Claude paints its prompt before
 * it reads any, so only a key shows that it is ready. Each side types at its own first sign of that:
 * the command's exit, or the prompt.
 */
export const wake: Scenario = {
  names: ['wake'],
  async run(rig) {
    const app = await Console.open(rig)
    const { sandbox, cwd, engine } = app
    const peer = await app.startOnScreen('api')
    const first = app.watch(peer)
    const size = await first.size()
    await engine.call('peer.sleep', { peer })

    const inMuster = async (start: () => Promise<unknown>): Promise<number> => {
      await sleep(REST_MS)
      const began = now()
      await start()
      engine.type(peer, Buffer.from(KEY))
      const pane = app.watch(peer)
      await pane.until(hasDraft)
      const took = now() - began
      await pane.leave()
      await engine.call('peer.sleep', { peer })
      return took
    }
    const painted: number[] = []
    const sides = {
      command: () =>
        inMuster(async () => {
          const { code, stderr } = await sandbox.muster(['start', 'api'])
          if (code !== 0) throw new Error(stderr)
        }),
      call: () => inMuster(() => engine.call('peer.start', { peer })),
      async bare() {
        await sleep(REST_MS)
        const began = now()
        const pane = startBare(sandbox, cwd, size)
        painted.push((await pane.until(showsPrompt)) - began)
        await pane.press(KEY)
        await pane.until(hasDraft)
        const took = now() - began
        await endBare(await pane.pid())
        return took
      },
    }
    const { command, call, bare } = await interleave(rig.small ? 1 : ROUNDS, sides)
    const [muster, baseline] = [median(command), median(bare)]
    const ratio = (median(call) / baseline).toFixed(2)
    rig.report(`as the window or mail starts it: ${median(call).toFixed(0)} ms, ${ratio}x`)
    rig.report(`bare Claude paints its prompt at ${median(painted).toFixed(0)} ms`)
    return [{ name: 'wake', unit: 'ms', muster, baseline, against: 'bare tmux', target: 1.5 }]
  },
}
