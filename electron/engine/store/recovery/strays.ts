import { execFile } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { promisify } from 'node:util'
import type { Home } from '../../home'
import { findTmux } from '../../tmux/install'
import { TmuxServer } from '../../tmux/server'
import { SESSION } from '../../tmux/spawn'

/** A peer's program as the system shows it. No file that the peer can write has a say in this. */
export interface Sighting {
  id: string
  pid: number
  /** As it was when the program began. */
  env: Record<string, string | undefined>
  /** Empty where the system does not keep the words apart. */
  argv: string[]
  cwd: string
}

export function peersWithSockets(home: Home): string[] {
  return readdirSync(home.sockets).flatMap(
    (name) => /^(p_[0-9a-f]{12})\.sock$/.exec(name)?.[1] ?? [],
  )
}

/** Null if its server or its program is gone. */
export async function sight(home: Home, id: string): Promise<Sighting | null> {
  try {
    const server = new TmuxServer((await findTmux()).path, home.tmuxSocket(id))
    const format = '#{pane_dead} #{pane_pid} #{pane_current_path}'
    const panes = await server.run(['list-panes', '-s', '-t', `=${SESSION}:`, '-F', format])
    const [, pid, path = ''] = /^0 (\d+) (.*)/.exec(panes) ?? []
    if (!pid) return null
    const { variables, argv } = await (process.platform === 'linux' ? fromProc : fromPs)(pid)
    const env = Object.fromEntries(variables.map((entry) => entry.split(/=(.*)/s, 2)))
    // The program may have moved on from the folder in which it was started.
    const cwd = (process.platform === 'linux' && env.PWD) || path
    return { id, pid: Number(pid), env, argv, cwd }
  } catch {
    return null
  }
}

type Shown = Record<'variables' | 'argv', string[]>

async function fromProc(pid: string): Promise<Shown> {
  const list = async (file: string): Promise<string[]> =>
    (await readFile(`/proc/${pid}/${file}`, 'utf8')).split('\0').slice(0, -1)
  return { variables: await list('environ'), argv: await list('cmdline') }
}

/** The environment comes after the arguments, so it has the last word. */
async function fromPs(pid: string): Promise<Shown> {
  const { stdout } = await promisify(execFile)('/bin/ps', ['-Eww', '-o', 'command=', '-p', pid])
  return { variables: stdout.trim().split(' '), argv: [] }
}
