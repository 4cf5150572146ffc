/** The reply to one command. */
export interface Block {
  ok: boolean
  /** False for the block that tmux sends by itself on attach. */
  requested: boolean
  lines: Buffer[]
}

export interface ControlListener {
  block(block: Block): void
  output(pane: string, bytes: Buffer): void
  notification(name: string, rest: string): void
}

/** Far above the longest capture of a pane, so only a broken stream reaches it. */
export const MAX_PENDING_BYTES = 256 * 1024 * 1024

const LF = 0x0a
const SPACE = 0x20
const PERCENT = 0x25
const BACKSLASH = 0x5c

/**
 * Reads tmux's control mode, in bytes: output splits UTF-8 anywhere.
 *
 * Reply bodies are not escaped, so a pane's text can look like any line of the protocol. Inside a
 * block, only `%end` or `%error` with the very fields of its `%begin` means anything.
 */
export class ControlParser {
  readonly #listener: ControlListener
  #partial: Buffer[] = []
  #pendingBytes = 0
  #open: { fields: string; lines: Buffer[] } | null = null

  constructor(listener: ControlListener) {
    this.#listener = listener
  }

  push(chunk: Buffer): void {
    let start = 0
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      const tail = chunk.subarray(start, end)
      const line = this.#partial.length > 0 ? Buffer.concat([...this.#partial, tail]) : tail
      this.#partial = []
      start = end + 1
      this.#line(line)
      this.#pendingBytes = this.#open ? this.#pendingBytes + tail.length + 1 : 0
    }
    if (start < chunk.length) this.#partial.push(chunk.subarray(start))
    this.#pendingBytes += chunk.length - start
    if (this.#pendingBytes > MAX_PENDING_BYTES) throw new Error('tmux sent an endless reply')
  }

  #line(line: Buffer): void {
    if (this.#open) {
      this.#blockLine(this.#open, line)
      return
    }
    if (line[0] !== PERCENT) return
    const [name, rest] = splitWord(line)
    if (name === '%begin') {
      this.#open = { fields: rest.toString('latin1'), lines: [] }
    } else if (name === '%output' || name === '%extended-output') {
      const [pane, tail] = splitWord(rest)
      const data = name === '%output' ? tail : tail.subarray(tail.indexOf(' : ') + 3)
      this.#listener.output(pane, unescapeOctal(data))
    } else {
      this.#listener.notification(name, rest.toString())
    }
  }

  #blockLine(open: { fields: string; lines: Buffer[] }, line: Buffer): void {
    const text = line[0] === PERCENT ? line.toString('latin1') : ''
    const ok = text === `%end ${open.fields}`
    if (!ok && text !== `%error ${open.fields}`) {
      open.lines.push(line)
      return
    }
    this.#open = null
    this.#listener.block({ ok, requested: open.fields.endsWith(' 1'), lines: open.lines })
  }
}

function splitWord(line: Buffer): [string, Buffer] {
  const space = line.indexOf(SPACE)
  const end = space === -1 ? line.length : space
  return [line.toString('latin1', 0, end), line.subarray(end + 1)]
}

/** Undoes the `\ooo` in which tmux writes control bytes and the backslash. */
export function unescapeOctal(escaped: Buffer): Buffer {
  if (!escaped.includes(BACKSLASH)) return escaped
  const bytes = Buffer.allocUnsafe(escaped.length)
  const digit = (index: number): number => (escaped[index] ?? 0) - 0x30
  let length = 0
  for (let index = 0; index < escaped.length; index++) {
    const byte = escaped[index] ?? 0
    if (
      byte === BACKSLASH &&
      ((digit(index + 1) | digit(index + 2) | digit(index + 3)) & ~7) === 0
    ) {
      bytes[length++] = digit(index + 1) * 64 + digit(index + 2) * 8 + digit(index + 3)
      index += 3
    } else {
      bytes[length++] = byte
    }
  }
  return bytes.subarray(0, length)
}
