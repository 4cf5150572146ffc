import { readFileSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { constants } from 'node:os'
import { join } from 'node:path'
import { PaneSize } from '#shared/pane'
import type { Exit } from '#shared/peer'
import { shellLine, shellWord } from '#shared/shell'
import { commandLine, literal } from './quote'
import type { TmuxServer } from './server'

export const SESSION = 'peer'
export const LOG_FILE = 'pane.log'
export const EXIT_FILE = 'exit'
/** The pane's size as `COLS ROWS`: when it was made, and since it last changed. */
export const FIRST_SIZE_FILE = 'size.first'
export const SIZE_FILE = 'size'

/** The log is rotated at this size, and may grow by one round of `dd` (1 MB) before that is seen. */
export const LOG_ROTATE_BYTES = 2 * 1024 * 1024

// tmux runs this, so the log goes on while no engine does. `dd` writes each read at once, which
// makes the file a prompt signal of output, and stops after `count` reads for the size check.
//
// It also holds the terminal open. Where tmux is built with utempter, a terminal that closes just
// before its program exits makes tmux miss the exit, and so never record it.
const LOG_SCRIPT = `umask 077; size=0
command exec 3<"$2"
while dd bs=4096 count=256 >>"$1" 2>/dev/null && now=$(wc -c <"$1") && [ $now -gt $size ]; do
  size=$now
  if [ $size -ge ${LOG_ROTATE_BYTES} ]; then mv -f "$1" "$1.1"; size=0; fi
done`

/** Starts the peer's pane, with its log, its sizes and its exit record in `dir`. */
export async function spawnPane(
  server: TmuxServer,
  pane: { argv: string[]; size: PaneSize; dir: string },
): Promise<void> {
  const target = ['-t', `=${SESSION}:`]
  const size = ['-x', String(pane.size.cols), '-y', String(pane.size.rows)]
  const log = `exec ${shellLine(['/bin/sh', '-c', LOG_SCRIPT, 'sh', join(pane.dir, LOG_FILE)])}`
  const exitFile = literal(shellWord(join(pane.dir, EXIT_FILE)))
  const recordExit = `echo '#{pane_dead_status},#{pane_dead_signal}' >${exitFile}`
  const sizeFile = literal(shellWord(join(pane.dir, SIZE_FILE)))
  const recordSize = `umask 077; echo '#{pane_width} #{pane_height}' >${sizeFile}`
  const firstSize = `${pane.size.cols} ${pane.size.rows}\n`
  await writeFile(join(pane.dir, FIRST_SIZE_FILE), firstSize, { mode: 0o600 })
  // Control clients have no size, so this changes something only for a real terminal.
  const lendSize = commandLine(['set', '-w', ...target, 'window-size', 'latest'])
  // One command list, so all of it is in place before tmux reads a byte or sees an exit.
  await server.run(
    ['new-session', '-d', '-s', SESSION, ...size, '--', ...pane.argv],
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
    // This argument also goes through strftime.
    ['pipe-pane', '-O', ...target, `${literal(log).replaceAll('%', '%%')} #{pane_tty}`],
  )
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
