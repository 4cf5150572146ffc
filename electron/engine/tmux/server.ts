import { execFile } from 'node:child_process'
import { connect, type Socket } from 'node:net'
import { HISTORY_LINES } from '#shared/pane'
import { patience } from '#shared/time/patience'
import { locale } from '../environment/terminal'
import { withoutInheritedDescriptors } from '../processes/descriptors'
import { commandArgv, type TmuxCommand } from './quote'

/** A healthy server answers in milliseconds; this only keeps a frozen one from hanging its caller. */
export const TMUX_TIMEOUT_MS = 15_000

/** All that tmux is given of an environment, since every pane could read it. */
export const TMUX_ENV = { PATH: '/usr/bin:/bin:/usr/local/bin', SHELL: '/bin/sh' } as const

/**
 * One private tmux server. It runs on one thread and can crash, so each peer has its own.
 * Never use `window-size manual` globally, `refresh-client -A off` or `respawn-pane`: each can
 * crash it.
 */
export class TmuxServer {
  readonly binary: string
  readonly socket: string

  constructor(binary: string, socket: string) {
    this.binary = binary
    this.socket = socket
  }

  /** The start of any command line that talks to this server. */
  get argv(): string[] {
    return [this.binary, '-S', this.socket, '-f', '/dev/null', '-u']
  }

  /** Starts it with no session, and returns its pid. `marks` go into its environment. */
  async start(marks: Record<string, string>): Promise<number> {
    const args = this.#args([
      ['start-server'],
      ['set', '-s', 'exit-empty', 'off'],
      ['set', '-s', 'escape-time', '10'],
      // The message log would keep the text of every command, typed keys included.
      ['set', '-s', 'message-limit', '0'],
      ['set', '-g', 'history-limit', String(HISTORY_LINES)],
      ['set', '-g', 'status', 'off'],
      ['set', '-g', 'mouse', 'on'],
      ['set', '-g', 'update-environment', ''],
      ['set', '-gw', 'automatic-rename', 'off'],
      ['set', '-gwq', 'remain-on-exit-format', ''],
      ['display', '-p', '#{pid}'],
    ])
    return Number(await this.#run(...withoutInheritedDescriptors(this.binary, args), marks))
  }

  /** One-shot work goes through a plain client, which cannot race with a control client's attach. */
  run(...commands: TmuxCommand[]): Promise<string> {
    return this.#run(this.binary, this.#args(commands), {})
  }

  /**
   * A connection that says nothing, and closes when the server ends. It costs no process. A server
   * that shuts down sends a word and waits for its clients to leave, so any word closes it too.
   */
  tether(): Promise<Socket> {
    return new Promise((resolve, reject) => {
      const socket = connect(this.socket, () => resolve(socket))
      socket.on('data', () => socket.destroy())
      socket.on('error', (error: NodeJS.ErrnoException) => {
        const absent = error.code === 'ENOENT' || error.code === 'ECONNREFUSED'
        reject(absent ? new Error(`tmux: no server running on ${this.socket}`) : error)
      })
    })
  }

  #args(commands: TmuxCommand[]): string[] {
    return [...this.argv.slice(1), ...commandArgv(commands)]
  }

  #run(program: string, args: string[], marks: Record<string, string>): Promise<string> {
    const options = { env: { ...TMUX_ENV, ...locale(), ...marks }, cwd: '/' }
    return new Promise((resolve, reject) => {
      const child = execFile(program, args, options, (error, stdout, stderr) => {
        cancel()
        if (error) reject(new Error(`tmux: ${stderr.trim() || error.message}`))
        else resolve(stdout.replace(/\n$/, ''))
      })
      const cancel = patience(TMUX_TIMEOUT_MS, () => {
        reject(new Error('tmux does not answer'))
        child.kill('SIGKILL')
      })
    })
  }
}

/** Whether an error of tmux's says that the server or its pane is no more. */
export function isGone(error: unknown): boolean {
  return /no server running|No such file|can't find|no current target|no sessions/.test(
    String(error),
  )
}
