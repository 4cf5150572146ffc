import { readFileSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { constants } from 'node:os'
import { join } from 'node:path'
import { PaneSize } from '#shared/pane'
import type { Exit } from '#shared/peer'
import { shellWord } from '#shared/shell'
import { startLog } from './log'
import { commandLine, literal } from './quote'
import type { TmuxServer } from './server'

export const SESSION = 'peer'
export const EXIT_FILE = 'exit'
/** The pane's size as `COLS ROWS`: when it was made, and since it last changed. */
export const FIRST_SIZE_FILE = 'size.first'
export const SIZE_FILE = 'size'
/**
 * Which pane is the peer's, for as long as all is well with it. tmux empties it when the program or
 * the log ends, which takes no room on the disk. So the engine need not keep a client to hear that.
 */
export const PANE_FILE = 'pane'

export interface PaneIdentity {
  id: string
  pid: number
  serverPid: number
}

export const IDENTITY_FORMAT = '#D #{pane_pid} #{pid}'

/** Starts the peer's pane, with its log, its sizes and its exit record in `dir`. */
export async function spawnPane(
  server: TmuxServer,
  pane: { argv: string[]; size: PaneSize; dir: string },
): Promise<void> {
  const target = ['-t', `=${SESSION}:`]
  const size = ['-x', String(pane.size.cols), '-y', String(pane.size.rows)]
  const file = (name: string): string => literal(shellWord(join(pane.dir, name)))
  const exit = `echo '#{pane_dead_status},#{pane_dead_signal}' >${file(EXIT_FILE)}`
  const recordExit = `${exit}; true >${file(PANE_FILE)}`
  const recordSize = `umask 077; echo '#{pane_width} #{pane_height}' >${file(SIZE_FILE)}`
  const write = (name: string, text: string): Promise<void> =>
    writeFile(join(pane.dir, name), text, { mode: 0o600 })
  await Promise.all([
    write(FIRST_SIZE_FILE, `${pane.size.cols} ${pane.size.rows}\n`),
    // They are there from the start, so that each can be watched apart from the log.
    write(SIZE_FILE, ''),
    write(PANE_FILE, ''),
  ])
  // Control clients have no size, so this changes something only for a real terminal.
  const lendSize = commandLine(['set', '-w', ...target, 'window-size', 'latest'])
  // One command list, so all of it is in place before tmux reads a byte or sees an exit.
  const identity = await server.run(
    ['new-session', '-dP', '-F', IDENTITY_FORMAT, '-s', SESSION, ...size, '--', ...pane.argv],
    ['set', '-p', ...target, 'remain-on-exit', 'on'],
    ['set-hook', '-p', ...target, 'pane-died', commandLine(['run-shell', '-b', recordExit])],
    [
      'set-hook',
      '-w',
      ...target,
      'window-layout-changed',
      commandLine(['run-shell', '-b', recordSize]),
    ],
    ['set-hook', ...target, 'client-attached', lendSize],
    ['set-hook', ...target, 'client-resized', lendSize],
    startLog(`=${SESSION}:`, { dir: pane.dir, ended: PANE_FILE }),
    // tmux can miss an exit that comes before the logger holds the terminal. Any child that ends
    // makes it look again.
    ['run-shell', '-b', '-d', '1', 'true'],
  )
  // Without it, tmux is asked.
  await write(PANE_FILE, `${identity}\n`).catch(() => {})
}

/** The oldest of the panes in these lines. An attached owner may have made more. */
export function parseIdentity(lines: string): PaneIdentity | null {
  const [first] = [...lines.matchAll(/^%(\d+) ([1-9]\d*) ([1-9]\d*)\n/gm)].sort(
    (a, b) => Number(a[1]) - Number(b[1]),
  )
  return first ? { id: `%${first[1]}`, pid: Number(first[2]), serverPid: Number(first[3]) } : null
}

/** Null once something has befallen the pane, and for one that an older Muster started. */
export function readIdentity(dir: string): PaneIdentity | null {
  try {
    return parseIdentity(readFileSync(join(dir, PANE_FILE), 'utf8'))
  } catch {
    return null
  }
}

/** Keeps Ctrl+Z at an attached terminal from the pane. */
export async function unbindSuspend(server: TmuxServer): Promise<void> {
  await server.run([
    'bind',
    '-n',
    'C-z',
    'display',
    'An agent cannot be suspended. Ctrl+B, then D, leaves.',
  ])
}

/** Starts a program beside the pane, in a session that no viewer attaches to. */
export async function spawnService(
  server: TmuxServer,
  name: string,
  argv: string[],
): Promise<void> {
  await server.run(['new-session', '-d', '-s', `service-${name}`, '--', ...argv])
}

/** A size that the pane had, and since when. Null also while tmux is in the middle of writing it. */
export function readSize(
  dir: string,
  file: typeof FIRST_SIZE_FILE | typeof SIZE_FILE,
): { size: PaneSize; at: number } | null {
  const path = join(dir, file)
  try {
    const [, cols, rows] = /^(\d+) (\d+)\n$/.exec(readFileSync(path, 'utf8')) ?? []
    const size = PaneSize.parse({ cols: Number(cols), rows: Number(rows) })
    return { size, at: Math.round(statSync(path).mtimeMs) }
  } catch {
    return null
  }
}

/** What tmux wrote when the pane's process ended, if it has. */
export function readExit(dir: string): Exit | null {
  const path = join(dir, EXIT_FILE)
  try {
    const text = readFileSync(path, 'utf8')
    return text.endsWith('\n') ? parseExit(text.trim(), Math.round(statSync(path).mtimeMs)) : null
  } catch {
    return null
  }
}

/** Reads `status,signal`. tmux gives a signal as a number on Linux and as a name on macOS. */
export function parseExit(text: string, at: number): Exit {
  const [status = '', signal = ''] = text.split(',')
  const named = Object.entries(constants.signals).find(([, number]) => String(number) === signal)
  return {
    at,
    status: status === '' ? null : Number(status),
    signal: signal === '' ? null : (named?.[0] ?? `SIG${signal.toUpperCase()}`),
  }
}
