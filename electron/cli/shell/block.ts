import { createHash } from 'node:crypto'
import { readableWord, shellLine, shellWord } from '#shared/shell'

const END = '# <<< muster <<<'
const MARKER = /^[ \t]*# (?:>>> muster(?: (\w+))? >>>|<<< muster <<<)[ \t]*\r?(?:\n|$)/gm

export type Found =
  | { state: 'absent' }
  /** Its text is not what Muster wrote, or its markers do not pair up. */
  | { state: 'edited' }
  /** `outdated` is as Muster wrote it, but not as it would now. */
  | { state: 'current' | 'outdated'; start: number; end: number }

/** Of bytes, since an rc file need not be UTF-8. Each character of these texts is one. */
const checksum = (body: string): string =>
  createHash('sha256').update(body, 'latin1').digest('hex').slice(0, 12)

/**
 * Functions that send a bare call through `muster launch`, whose status 3 says that no engine runs,
 * and 126 or 127 that Node is gone. `muster` is one program, or Node's arguments up to the script.
 */
export function blockFor(agents: string[], muster: string[]): string {
  const [program = '', ...args] = muster
  const script = args.at(-1)
  const call = script ? shellLine(muster) : readableWord(program)
  const present = script
    ? `[ -x ${shellWord(program)} ] && [ -f ${shellWord(script)} ]`
    : `[ -x "$(command -v ${call})" ]`
  const text = `# Written by \`muster shell restore\`. Take it out with \`muster shell remove\`.
function muster_or_plain {
  if [ $# -eq 1 ] && [ -t 0 ] && [ -t 1 ] && [ -z "\${MUSTER_PEER_ID-}" ] && ${present}; then
    ${call} launch "$1" && return
    local muster_status=$?
    case $muster_status in 3 | 126 | 127) ;; *) return $muster_status ;; esac
    echo "Running $1 without Muster." >&2
  fi
  command "$@"
}
${agents.map((name) => `typeset -f ${name} >/dev/null || function ${name} { muster_or_plain ${name} "$@"; }`).join('\n')}
`
  const body = Buffer.from(text).toString('latin1')
  return `# >>> muster ${checksum(body)} >>>\n${body}${END}\n`
}

export function findBlock(rc: string, wanted: string): Found {
  const [first, last, ...more] = rc.matchAll(MARKER)
  if (!first) return { state: 'absent' }
  if (!last?.[0].includes(END) || more.length > 0) return { state: 'edited' }
  const body = rc.slice(first.index + first[0].length, last.index)
  if (checksum(body.replaceAll('\r\n', '\n')) !== first[1]) return { state: 'edited' }
  const [start, end] = [first.index, last.index + last[0].length]
  return { state: rc.slice(start, end) === wanted ? 'current' : 'outdated', start, end }
}

/** The file with this text in the block's place, or at its end if it has none. */
export function withBlock(
  rc: string,
  found: Exclude<Found, { state: 'edited' }>,
  text: string,
): string {
  if (found.state !== 'absent') return rc.slice(0, found.start) + text + rc.slice(found.end)
  return text && rc && !rc.endsWith('\n') ? `${rc}\n${text}` : rc + text
}
