import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { ROOT } from '../../scripts/setup/project.mjs'
import { appCommand, checkout } from '../harness/installation'
import type { Running, Sandbox } from '../harness/sandbox'
import { DevTools } from './devtools'
import { READY } from './programs'

/** Room for three tiles by three beside Muster's sidebar. The baselines get the same. */
export const BOUNDS = { x: 0, y: 0, width: 1920, height: 960 }
export const ON_SCREEN = 9

const PROBE = readFileSync(join(ROOT, 'e2e', 'bench', 'probe.js'), 'utf8')
const LETTERS = 'abcdefghijklmnopqrstuvwxyz'
const RETRY_MS = 5

const Span = z.tuple([z.number(), z.number()]).transform(([from, to]) => ({ from, to }))
type Span = z.infer<typeof Span>

const Look = z.object({ cols: z.number(), rows: z.number(), fontSize: z.number() })
export type Look = z.infer<typeof Look>

/** An Electron app under measurement: Muster or a baseline. Times are ms since 1970. */
export class BenchWindow {
  #keys = 0

  private constructor(
    readonly launchedAt: number,
    readonly devTools: DevTools,
    private readonly app: Running,
  ) {}

  static async open(sandbox: Sandbox, app: string, env?: NodeJS.ProcessEnv): Promise<BenchWindow> {
    const { program, args } = appCommand({ ...checkout(), app })
    const launchedAt = Date.now()
    // A virtual display has no GPU, and the search for one would count on both sides.
    const switches = ['--remote-debugging-port=0', '--disable-gpu']
    const running = sandbox.spawn(program, [...switches, ...args], { env })
    const address = await debuggerOf(running)
    return new BenchWindow(launchedAt, await DevTools.connect(address), running)
  }

  /** When so many terminals had painted their program's prompt. */
  async untilShown(count: number): Promise<number> {
    for (;;) {
      try {
        return z.number().parse(await this.#probe('shown', count, READY))
      } catch (error) {
        // The blank page that comes first takes the question with it.
        if (!/context|navigated/.test(String(error))) throw error
        await sleep(RETRY_MS)
      }
    }
  }

  async inView(): Promise<string[]> {
    return z.array(z.string()).parse(await this.#probe('inView'))
  }

  async lookOf(terminal: string): Promise<Look> {
    return Look.parse(await this.#probe('look', terminal))
  }

  /** From a key going down until its echo is painted. */
  async echo(terminal: string, key = LETTERS.charAt(this.#keys++ % LETTERS.length)): Promise<Span> {
    await this.#probe('armEcho', terminal, key)
    const event = { key, windowsVirtualKeyCode: key.toUpperCase().charCodeAt(0) }
    const span = this.#probe('result')
    await this.devTools.send('Input.dispatchKeyEvent', { ...event, type: 'keyDown', text: key })
    const result = Span.parse(await span)
    await this.devTools.send('Input.dispatchKeyEvent', { ...event, type: 'keyUp' })
    return result
  }

  async click(selector: string): Promise<void> {
    const point = z.looseObject({}).parse(await this.#probe('centreOf', selector))
    await Promise.all(
      ['mousePressed', 'mouseReleased'].map((type) =>
        this.devTools.send('Input.dispatchMouseEvent', {
          ...point,
          type,
          button: 'left',
          clickCount: 1,
        }),
      ),
    )
  }

  /** From a click until the terminal holds the line `first` and has painted the line `last`. */
  async switchTo(terminal: string, selector: string, first: string, last: string): Promise<Span> {
    await this.#probe('armSwitch', terminal, first, last)
    await this.click(selector)
    return Span.parse(await this.#probe('result'))
  }

  /** From handing a text to xterm.js until it has painted the line `last`. */
  async write(terminal: string, text: string, last: string): Promise<Span> {
    return Span.parse(await this.#probe('write', terminal, text, last))
  }

  async paintRate(terminals: string[], ms: number): Promise<number> {
    return z.number().parse(await this.#probe('paintRate', terminals, ms))
  }

  async close(): Promise<void> {
    const { child } = this.app
    this.devTools.close()
    if (child.kill('SIGTERM')) await once(child, 'exit')
  }

  #probe(method: string, ...args: unknown[]): Promise<unknown> {
    return this.devTools.evaluate(`${PROBE};probe.${method}(...${JSON.stringify(args)})`)
  }
}

async function debuggerOf({ child, output, ended }: Running): Promise<string> {
  for (;;) {
    const address = /DevTools listening on ws:\/\/([^/]+)\//.exec(output.stderr)?.[1]
    if (address) return address
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new Error(`The app ended before it opened a window: ${output.stderr}`)
    }
    await Promise.race([once(child.stderr, 'data'), ended])
  }
}
