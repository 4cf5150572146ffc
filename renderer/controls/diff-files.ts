export interface DiffLine {
  /** A `remark` is part of neither side: a hunk's header, or whatever is not understood. */
  kind: 'added' | 'removed' | 'context' | 'remark'
  /** With its sign. */
  text: string
  /** Where it starts in the diff. */
  offset: number
  /** Its number on each side that it is on, where a hunk's header tells. */
  before: number | null
  after: number | null
}

export interface DiffFile {
  /** As its header has them. Null without one. */
  names: { before: string; after: string } | null
  hunks: DiffLine[][]
}

export const NO_FILE = '/dev/null'

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/
const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'context' }

/** The next line's number on one side of a hunk, and how many lines that side has left. */
class Side {
  #next: number
  left: number

  constructor(start = '0', count = '1') {
    this.#next = Number(start)
    this.left = Number(count)
  }

  take(): number | null {
    if (this.left === 0) return null
    this.left--
    return this.#next++
  }
}

/**
 * Reads a unified diff of any number of files. It refuses nothing and drops nothing, since a
 * damaged diff must still be seen. Inside a hunk, `--- x` is the removal of `-- x`.
 */
export function diffFiles(diff: string): DiffFile[] {
  const texts = diff === '' ? [] : diff.replace(/\n$/, '').split('\n')
  const files: DiffFile[] = []
  let before = new Side('0', '0')
  let after = new Side('0', '0')
  let offset = 0
  for (let index = 0; index < texts.length; index++) {
    const [text = '', next = ''] = [texts[index], texts[index + 1]]
    const inHunk = before.left > 0 || after.left > 0
    if (!inHunk && text.startsWith('--- ') && next.startsWith('+++ ')) {
      files.push({ names: { before: text.slice(4), after: next.slice(4) }, hunks: [] })
      offset += text.length + next.length + 2
      index++
      continue
    }
    if (files.length === 0) files.push({ names: null, hunks: [] })
    const hunks = files.at(-1)?.hunks ?? []
    const header = HUNK.exec(text)
    if (header) [before, after] = [new Side(header[1], header[2]), new Side(header[3], header[4])]
    if (header || hunks.length === 0) hunks.push([])
    const kind = KINDS[text.charAt(0)] ?? (inHunk && text === '' ? 'context' : 'remark')
    hunks.at(-1)?.push({
      kind,
      text,
      offset,
      before: kind === 'context' || kind === 'removed' ? before.take() : null,
      after: kind === 'context' || kind === 'added' ? after.take() : null,
    })
    offset += text.length + 1
  }
  return files
}

/** The lines, and the part of a line, that lie in the first `limit` characters of the diff. */
export function linesWithin(lines: DiffLine[], limit: number): DiffLine[] {
  return lines
    .filter(({ offset }) => offset < limit)
    .map((line) => ({ ...line, text: line.text.slice(0, limit - line.offset) }))
}
