import { EventEmitter, once } from 'node:events'
import { createInterface } from 'node:readline'
import type { PaneSize } from '#shared/pane'
import type { Running, Sandbox } from '../../harness/sandbox'

/** Only catches a hang. */
const PATIENCE_MS = 60_000

/** In milliseconds, on a clock that the page shares. */
export const now = (): number => performance.timeOrigin + performance.now()

/**
 * A stopwatch on a tmux pane, the same for both sides and independent of Muster's bridge. It is a
 * control client that reads the screen only after output, so it is neither late nor busy.
 */
export class WatchedPane {
  readonly #client: Running
  readonly #events = new EventEmitter<{ output: [] }>()
  readonly #waiting: ((reply: string) => void)[] = []
  #outputAt = now()
  #outputs = 0

  /** `command` attaches to a session, or makes one. */
  constructor(
    sandbox: Sandbox,
    readonly socket: string,
    command: string[],
  ) {
    const env = { TERM: 'xterm-256color' }
    const args = ['-S', socket, '-f', '/dev/null', '-u', '-C', ...command]
    this.#client = sandbox.spawn('tmux', args, { env })
    let reply: string[] | null = null
    createInterface(this.#client.child.stdout).on('line', (line) => {
      // The last field is 1 for a command that this client sent.
      if (/^%begin \d+ \d+ 1$/.test(line)) reply = []
      else if (reply && /^%(end|error) \d+ \d+ 1$/.test(line)) {
        this.#waiting.shift()?.(reply.join('\n'))
        reply = null
      } else if (reply) reply.push(line)
      else if (line.startsWith('%output ')) {
        this.#outputAt = now()
        this.#outputs++
        this.#events.emit('output')
      }
    })
  }

  /** When the output came that made the screen, with its styles, pass the test. */
  async until(shows: (screen: string) => boolean): Promise<number> {
    const signal = AbortSignal.timeout(PATIENCE_MS)
    for (;;) {
      const seen = this.#outputs
      const screen = await this.#run('capture-pane -p -e')
      if (shows(screen)) return this.#outputAt
      if (seen !== this.#outputs) continue
      await once(this.#events, 'output', { signal }).catch(() => {
        throw new Error(`The pane never showed what the benchmark waits for:\n${screen}`)
      })
    }
  }

  async paste(text: string): Promise<void> {
    if (/['\n]/.test(text)) throw new Error('A pasted text must be one line with no apostrophe.')
    await this.#run(`set-buffer -b bench -- '${text}'`)
    await this.#run('paste-buffer -p -d -b bench')
  }

  async press(key: string): Promise<void> {
    await this.#run(`send-keys ${key}`)
  }

  async size(): Promise<PaneSize> {
    return { cols: await this.#number('pane_width'), rows: await this.#number('pane_height') }
  }

  pid(): Promise<number> {
    return this.#number('pane_pid')
  }

  serverPid(): Promise<number> {
    return this.#number('pid')
  }

  /** The pane goes on running. */
  async leave(): Promise<void> {
    this.#client.child.stdin.end()
    await once(this.#client.child, 'exit')
  }

  async #number(format: string): Promise<number> {
    return Number(await this.#run(`display -p '#{${format}}'`))
  }

  #run(command: string): Promise<string> {
    const { child, output } = this.#client
    return new Promise((resolve, reject) => {
      const gone = (): void => reject(new Error(`tmux ended at "${command}": ${output.stderr}`))
      if (child.exitCode !== null) return gone()
      child.once('exit', gone)
      this.#waiting.push((reply) => {
        child.off('exit', gone)
        resolve(reply)
      })
      child.stdin.write(`${command}\n`)
    })
  }
}
