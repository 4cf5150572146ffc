import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { shellLine } from '#shared/shell'
import { findProgram } from '../environment/programs'
import { signalProcess } from '../processes/signal'
import { literal, type TmuxCommand } from './quote'
import { TMUX_ENV } from './server'

// tmux runs a logger for each pane, so the log goes on while no engine does. The log is also the
// signal that a pane has written. Both loggers keep to this:
//
// - Only the end of the output ends it, and it then empties the file that it was given for that.
// - A write that fails empties the log. That makes room, and tells readers that a part is lost.
// - It holds the terminal open. Where tmux is built with utempter, a terminal that closes just
//   before its program exits makes tmux miss the exit, and so never record it.

export const LOG_FILE = 'pane.log'
const PID_FILE = 'log.pid'

/** The log is rotated at this size, and may grow by 1 MB before that is seen. */
export const LOG_ROTATE_BYTES = 2 * 1024 * 1024

/** So many writes after a silence go at once, which covers a start, a dialog or a redraw. */
const PROMPT_WRITES = 32
/** After those, output gathers in the socket for this long before each write. */
const GATHER_S = 0.25
/** A terminal gives 4 KB at a time. More than this is a backlog, which a pause would add to. */
const BACKLOG_BYTES = 8192

/** A shell cannot wait for less than a process costs, so it takes Perl to batch. */
const BATCHING = `umask 077; my ($log, $ended, $tty, $pid) = @ARGV; my ($prompt, $last, $bytes);
open my $held, '<', $tty;
sub put { open my $file, $_[0], $_[1] or return; syswrite($file, $_[2]) == length $_[2] }
$SIG{URG} = sub { $prompt = ${PROMPT_WRITES} };
put '>', $pid, $$;
while (1) {
  my $count = sysread STDIN, $bytes, 65536;
  next if !defined $count && $! == 4;
  last if !$count;
  put '>>', $log, $bytes or do { unlink "$log.1"; put '>', $log, $bytes or put '>', $log, '' };
  if (-s $log >= ${LOG_ROTATE_BYTES}) { rename $log, "$log.1"; put '>>', $log, '' }
  $prompt = ${PROMPT_WRITES} if abs(time - $last) > 1;
  $last = time;
  select undef, undef, undef, ${GATHER_S} if --$prompt <= 0 && $count < ${BACKLOG_BYTES};
}
put '>', $ended, ''`

/** `dd` writes each read at once, and stops after `count` of them for the size check. */
const PLAIN = `umask 077; usual='bs=4096 count=256'; reads=$usual
command exec 3<"$3"
while :; do
  log=$1
  true >>"$log" || { log=/dev/null; reads='bs=262144 count=1'; }
  said=$(exec dd $reads 2>&1 >>"$log")
  case $?:$said in
    0:0+0*) break ;;
    0:*) reads=$usual; [ $(wc -c <"$log") -ge ${LOG_ROTATE_BYTES} ] && mv -f "$1" "$1.1" ;;
    1:*) reads='bs=262144 count=4'; rm -f "$1.1"; true >"$1" ;;
    *) break ;;
  esac
done
true >"$2"`

/** The command that starts a pane's log in `dir`. The file `ended` is emptied when the log ends. */
export function startLog(
  target: string,
  { dir, ended }: { dir: string; ended: string },
  perl = findProgram('perl', TMUX_ENV),
): TmuxCommand {
  // This argument also goes through strftime.
  const words = (...argv: string[]): string => literal(shellLine(argv)).replaceAll('%', '%%')
  const logger = perl ? [perl, '-e', BATCHING] : ['/bin/sh', '-c', PLAIN, 'sh']
  const start = words(...logger, join(dir, LOG_FILE), join(dir, ended))
  const line = `export LC_ALL=C; exec ${start} #{pane_tty} ${words(join(dir, PID_FILE))}`
  return ['pipe-pane', '-O', '-t', target, line]
}

/** Has the logger write what it has gathered, and its next writes at once. */
export function hurryLog(dir: string): void {
  try {
    const pid = Number(readFileSync(join(dir, PID_FILE), 'utf8'))
    // Programs ignore this signal unless they ask for it, so a pid that has been reused is safe.
    if (pid > 1) signalProcess(pid, 'SIGURG')
  } catch {
    // This logger gathers nothing.
  }
}

/** Gives a function that tells by how much the log has grown since. It sees one rotation at most. */
export function countLogged(dir: string): () => number {
  const look = (): { ino: number; size: number } =>
    statSync(join(dir, LOG_FILE), { throwIfNoEntry: false }) ?? { ino: 0, size: 0 }
  const before = look()
  return () => {
    const { ino, size } = look()
    return ino === before.ino
      ? size - before.size
      : size + Math.max(LOG_ROTATE_BYTES - before.size, 0)
  }
}
