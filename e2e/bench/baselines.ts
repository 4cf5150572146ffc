import { join } from 'node:path'
import { ROOT } from '../../scripts/setup/project.mjs'
import type { Sandbox } from '../harness/sandbox'
import { type Kind, programOf } from './programs'
import { BenchWindow, BOUNDS, type Look } from './window'

const APP = join(ROOT, 'e2e', 'bench', 'baseline', 'main.cjs')

export const POLL_MS = 500

/** A shell spawns more cheaply than Node does, so this is the least that polling can cost. */
const POLL_SCRIPT = `socket=$1; shift
while :; do
  sleep ${POLL_MS / 1000} &
  for session; do tmux -S "$socket" capture-pane -p -t "=$session:" >/dev/null || exit; done
  wait
done`

/** The floor with one kind, and the naive app with many. Its terminals are named as peers are. */
export function openBaseline(
  sandbox: Sandbox,
  kinds: readonly Kind[],
  look: Look & { scrollback?: number },
): Promise<BenchWindow> {
  return openBaselineOn(
    sandbox,
    kinds.map((kind) => programOf(sandbox, kind)),
    look,
  )
}

export function openBaselineOn(
  sandbox: Sandbox,
  programs: string[][],
  look: Look,
): Promise<BenchWindow> {
  return BenchWindow.open(sandbox, APP, {
    BASELINE: JSON.stringify({ programs, bounds: BOUNDS, look }),
  })
}

/** Our model of tmux-based managers: a session for each peer, captured twice a second. No window. */
export class Poller {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly socket: string,
    private readonly sessions: string[],
  ) {}

  static async create(
    sandbox: Sandbox,
    kinds: readonly Kind[],
    { cols, rows }: Look,
  ): Promise<Poller> {
    const socket = join(sandbox.root, 'poller.sock')
    const sessions: string[] = []
    for (const kind of kinds) {
      const name = `s${sessions.length}`
      const session = ['new-session', '-d', '-s', name, '-x', `${cols}`, '-y', `${rows}`]
      const args = ['-S', socket, '-f', '/dev/null', '-u', ...session, ...programOf(sandbox, kind)]
      const { code, stderr } = await sandbox.run('tmux', args)
      if (code !== 0) throw new Error(`tmux: ${stderr}`)
      sessions.push(name)
    }
    return new Poller(sandbox, socket, sessions)
  }

  async whilePolling<T>(body: () => Promise<T>): Promise<T> {
    const loop = this.sandbox.spawn('sh', ['-c', POLL_SCRIPT, 'sh', this.socket, ...this.sessions])
    const result = await body()
    if (!loop.child.kill()) throw new Error(`The poller ended early: ${loop.output.stderr}`)
    await loop.ended
    return result
  }
}
