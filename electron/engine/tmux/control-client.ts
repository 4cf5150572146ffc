import { type ChildProcess, spawn } from 'node:child_process'
import { Socket } from 'node:net'
import { patience } from '#shared/time/patience'
import { locale } from '../environment/terminal'
import { type Block, type ControlListener, ControlParser } from './parser'
import { commandLine, type TmuxCommand } from './quote'
import { TMUX_ENV, type TmuxServer } from './server'

/**
 * A control client that outlives a killed host stops reading, and blocks its pane for good. So a
 * subshell holds a pipe from the host, and kills the client if that closes without a word.
 */
const LIFELINE = '(read -r _ <&3 || kill -9 $$) </dev/null >/dev/null 2>&1 & exec "$@" 3<&-'

/** How long a client gets to detach by itself. */
const DETACH_MS = 1000

export type Replies = Buffer[][]

interface Request {
  expected: number
  replies: Replies
  done(result: Replies | Error): void
}

export type Listener = Partial<Omit<ControlListener, 'block'>>

/** One `tmux -C` process. Replies come in the order of the requests. */
export class ControlClient {
  readonly closed: Promise<void>
  readonly #child: ChildProcess
  readonly #requests: Request[] = []
  #attached: (result: Error | null) => void = () => {}
  #open = true

  /**
   * `flags` are fixed at attach: changing them on a busy client can stop its replies. It waits for
   * a frozen server until `signal`, since clients that gave up would all reach it together.
   */
  static async attach(
    server: TmuxServer,
    session: string,
    flags: string,
    listener: Listener,
    signal?: AbortSignal,
  ): Promise<ControlClient> {
    if (signal?.aborted) throw new Error('tmux is gone')
    const argv = [...server.argv, '-N', '-C', 'attach', '-t', `=${session}`, '-f', flags]
    const client = new ControlClient(argv, listener)
    const leave = (): void => void client.close()
    signal?.addEventListener('abort', leave)
    const failure = await new Promise<Error | null>((resolve) => {
      client.#attached = resolve
    })
    signal?.removeEventListener('abort', leave)
    if (!failure) return client
    await client.close()
    throw failure
  }

  private constructor(argv: string[], listener: Listener) {
    const parser = new ControlParser({
      block: (block) => this.#block(block),
      output: listener.output ?? (() => {}),
      notification: listener.notification ?? (() => {}),
    })
    const child = spawn('/bin/sh', ['-c', LIFELINE, 'sh', ...argv], {
      env: { ...TMUX_ENV, ...locale() },
      cwd: '/',
      // Its own group, so that Ctrl+C or Ctrl+Z at the host's terminal does not reach it.
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
    })
    this.#child = child
    // A write to a client that has just gone is reported by `closed`.
    for (const stream of child.stdio ?? []) stream?.on('error', () => {})
    child.stdout?.on('data', (chunk: Buffer) => {
      try {
        parser.push(chunk)
      } catch (error) {
        console.error(error)
        child.kill('SIGKILL')
      }
    })
    this.closed = new Promise((resolve) => {
      const ended = (): void => {
        this.#ended()
        resolve()
      }
      child.once('exit', ended).once('error', ended)
    })
  }

  /**
   * Sends commands as one line, which tmux runs with nothing in between and stops at the first
   * error. `done` is called inside the parser, before any output that follows the last reply.
   */
  send(commands: TmuxCommand[], done: Request['done']): void {
    if (!this.#open) {
      done(new Error('tmux is gone'))
      return
    }
    // `if-shell` gets one more reply for its branch, so each branch must be a single command.
    const expected = commands.length + commands.filter(([name]) => name === 'if-shell').length
    this.#requests.push({ expected, replies: [], done })
    this.#child.stdin?.write(`${commandLine(...commands)}\n`)
  }

  async close(): Promise<void> {
    if (this.#open) this.#child.stdin?.end()
    this.#open = false
    const cancel = patience(DETACH_MS, () => this.#child.kill('SIGKILL'))
    await this.closed
    cancel()
  }

  #block(block: Block): void {
    const error = block.ok ? null : new Error(`tmux: ${block.lines.join(' ')}`)
    if (!block.requested) {
      this.#attached(error)
      return
    }
    const [request] = this.#requests
    if (!request) return
    request.replies.push(block.lines)
    if (!error && request.replies.length < request.expected) return
    this.#requests.shift()
    request.done(error ?? request.replies)
  }

  #ended(): void {
    this.#open = false
    const [stdin, stdout, , lifeline] = this.#child.stdio ?? []
    // The word that stands the lifeline down, so that it never kills a reused pid.
    if (lifeline instanceof Socket) lifeline.end('\n')
    stdin?.destroy()
    stdout?.destroy()
    const gone = new Error('tmux is gone')
    this.#attached(gone)
    for (const request of this.#requests.splice(0)) request.done(gone)
  }
}
