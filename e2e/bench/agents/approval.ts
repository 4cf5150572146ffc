import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { Sandbox } from '../../harness/sandbox'
import { bash, type Directive, writeFile } from '../../model'
import { POLL_MS } from '../baselines'
import { median, type Scenario } from '../scenario'
import { prepareTurn } from './claude'
import { Console } from './console'
import { now } from './watched-pane'

const SAMPLES = 24

const showsDialog = (screen: string): boolean => screen.includes('Do you want to')

/** A third each of commands, compound commands, whose dialog Muster must read first, and writes. */
function requestOf(sample: number, cwd: string): Directive {
  const name = `made-${sample}`
  if (sample % 3 === 0) return bash(`touch ${name}`)
  if (sample % 3 === 1) return bash(`mkdir ${name} && touch ${name}/file`)
  return writeFile(join(cwd, name), 'Some text.\n')
}

/** When a `capture-pane`, spawned every 500 ms from `phaseMs` on, first gives the dialog. */
async function pollerNotices(sandbox: Sandbox, socket: string, phaseMs: number): Promise<number> {
  for (let due = now() + phaseMs; ; due += POLL_MS) {
    await sleep(due - now())
    const { code, stdout, stderr } = await sandbox.run('tmux', ['-S', socket, 'capture-pane', '-p'])
    if (code !== 0) throw new Error(`The poller failed: ${stderr}`)
    if (showsDialog(stdout)) return now()
  }
}

/** Runs in the page once no card is left. `painted` is the start of the frame after the next card's first. */
const WATCH_FOR_CARD = `(async () => {
  const card = () => document.querySelector('[data-testid="card"][data-request]')
  const frame = () => new Promise(requestAnimationFrame)
  while (card()) await frame()
  globalThis.painted = new Promise((resolve) => {
    const observer = new MutationObserver(async () => {
      if (!card()?.checkVisibility()) return
      observer.disconnect()
      await frame()
      await frame()
      resolve(performance.timeOrigin + performance.now())
    })
    observer.observe(document.body, { childList: true, subtree: true })
  })
})()`

/** Muster and the poller race for the very same dialogs. */
export const approval: Scenario = {
  names: ['approval'],
  async run(rig) {
    const app = await Console.open(rig)
    const { sandbox, cwd, window } = app
    const pane = app.watch(await app.startOnScreen('api'))

    const count = rig.small ? 1 : SAMPLES
    const lags = { card: [] as number[], poller: [] as number[] }
    for (let sample = 0; sample < count; sample++) {
      const turn = await prepareTurn(pane, requestOf(sample, cwd))
      await window.devTools.evaluate(WATCH_FOR_CARD)
      // One random phase from each slice of the period, so that luck does not set the baseline.
      const phaseMs = ((sample + Math.random()) / count) * POLL_MS
      await turn.submit()
      const [shown, noticed] = await Promise.all([
        pane.until(showsDialog),
        pollerNotices(sandbox, pane.socket, phaseMs),
      ])
      lags.card.push(z.number().parse(await window.devTools.evaluate('painted')) - shown)
      lags.poller.push(noticed - shown)
      const [request] = await app.engine.call('approval.list', {})
      if (!request) throw new Error('A card was shown with no request behind it.')
      const decision = { verdict: 'allow' } as const
      await app.engine.call('approval.decide', { id: request.id, decision, surface: 'cli' })
      await turn.ended()
    }
    rig.report(`ms from dialog to card: ${lags.card.map(Math.round).join(' ')}`)
    // Claude starts the hook before it draws, so a card can come first. That counts as no wait.
    const [muster, baseline] = [Math.max(0, median(lags.card)), median(lags.poller)]
    return [{ name: 'approval', unit: 'ms', muster, baseline, against: 'poller', target: 0.5 }]
  },
}
