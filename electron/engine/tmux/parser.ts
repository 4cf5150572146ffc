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

/** tmux cuts output into lines of a few kilobytes, so only a broken stream reaches this. */
export const MAX_LINE_BYTES = 4 * 1024 * 1024
/** The capture of the widest pane with all its history fits, with two colours on every cell. */
export const MAX_REPLY_BYTES = 256 * 1024 * 1024
/** Far above the rows of a pane and its history. Each costs memory, even if it is empty. */
export const MAX_REPLY_LINES = 200_000

const LF = 0x0a
const SPACE = 0x20
const PERCENT = 0x25
const ZERO = 0x30
const BACKSLASH = 0x5c

const OUTPUT = Buffer.from('%output ')
const EXTENDED_OUTPUT = Buffer.from('%extended-output ')
const BEFORE_DATA = Buffer.from(' : ')

interface OpenBlock {
  fields: string
  lines: Buffer[]
  bytes: number
}

/**
 * Reads tmux's control mode, in bytes: output splits UTF-8 anywhere.
 *
 * Reply bodies are not escaped, so a pane's text can look like any line of the protocol. Inside a
 * block, only `%end` or `%error` with the very fields of its `%begin` means anything.
 */
export class ControlParser {
  readonly #listener: ControlListener
  #partial: Buffer[] = []
  #partialBytes = 0
  #open: OpenBlock | null = null
  #broken = false

  constructor(listener: ControlListener) {
    this.#listener = listener
  }

  /** Throws once past a limit. Whatever follows could be a pane's text, so it is ignored. */
  push(chunk: Buffer): void {
    if (this.#broken) return
    let start = 0
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      this.#check(this.#partialBytes + end - start)
      if (this.#partialBytes === 0) this.#line(chunk, start, end)
      else {
        const line = Buffer.concat([...this.#partial, chunk.subarray(start, end)])
        this.#partial = []
        this.#partialBytes = 0
        this.#line(line, 0, line.length)
      }
      start = end + 1
    }
    if (start === chunk.length) return
    this.#partial.push(chunk.subarray(start))
    this.#partialBytes += chunk.length - start
    this.#check(this.#partialBytes)
  }

  #check(lineBytes: number): void {
    const open = this.#open
    if (!open) {
      if (lineBytes > MAX_LINE_BYTES) this.#refuse(`a line of over ${MAX_LINE_BYTES / 2 ** 20} MB`)
    } else if (open.bytes + lineBytes > MAX_REPLY_BYTES) {
      this.#refuse(`a reply of over ${MAX_REPLY_BYTES / 2 ** 20} MB`)
    } else if (open.lines.length > MAX_REPLY_LINES) {
      this.#refuse(`a reply of over ${MAX_REPLY_LINES} lines`)
    }
  }

  #refuse(what: string): never {
    this.#broken = true
    this.#partial = []
    this.#open = null
    throw new Error(`tmux sent ${what}.`)
  }

  /** A line is a range of `bytes`, since cutting it out would cost more than reading it. */
  #line(bytes: Buffer, start: number, end: number): void {
    if (this.#open) this.#blockLine(this.#open, bytes.subarray(start, end))
    else if (startsWith(bytes, start, OUTPUT)) {
      const paneEnd = wordEnd(bytes, start + OUTPUT.length, end)
      const pane = bytes.toString('latin1', start + OUTPUT.length, paneEnd)
      this.#listener.output(pane, unescapeOctal(bytes.subarray(paneEnd + 1, end)))
    } else if (startsWith(bytes, start, EXTENDED_OUTPUT)) {
      const paneEnd = wordEnd(bytes, start + EXTENDED_OUTPUT.length, end)
      let mark = paneEnd
      while (mark < end && !startsWith(bytes, mark, BEFORE_DATA)) mark++
      const pane = bytes.toString('latin1', start + EXTENDED_OUTPUT.length, paneEnd)
      const data = bytes.subarray(mark + BEFORE_DATA.length, end)
      if (mark < end) this.#listener.output(pane, unescapeOctal(data))
    } else if (bytes[start] === PERCENT) {
      const nameEnd = wordEnd(bytes, start, end)
      const name = bytes.toString('latin1', start, nameEnd)
      if (name !== '%begin')
        this.#listener.notification(name, bytes.toString('utf8', nameEnd + 1, end))
      else this.#open = { fields: bytes.toString('latin1', nameEnd + 1, end), lines: [], bytes: 0 }
    }
  }

  #blockLine(open: OpenBlock, line: Buffer): void {
    const mayEnd = line[0] === PERCENT && line.length > open.fields.length
    const text = mayEnd ? line.toString('latin1') : ''
    const ok = mayEnd && text === `%end ${open.fields}`
    if (!ok && !(mayEnd && text === `%error ${open.fields}`)) {
      open.lines.push(line)
      open.bytes += line.length + 1
      return
    }
    this.#open = null
    this.#listener.block({ ok, requested: open.fields.endsWith(' 1'), lines: open.lines })
  }
}

/** No prefix holds a line feed, so a match never runs into the next line. */
function startsWith(bytes: Buffer, at: number, prefix: Buffer): boolean {
  for (let index = 0; index < prefix.length; index++)
    if (bytes[at + index] !== prefix[index]) return false
  return true
}

function wordEnd(bytes: Buffer, start: number, end: number): number {
  let at = start
  while (at < end && bytes[at] !== SPACE) at++
  return at
}

/** Undoes the `\ooo` in which tmux writes control bytes and the backslash. */
export function unescapeOctal(escaped: Buffer): Buffer {
  if (!escaped.includes(BACKSLASH)) return escaped
  const size = escaped.length
  const bytes = Buffer.allocUnsafe(size)
  let length = 0
  for (let index = 0; index < size; index++) {
    let byte = escaped[index] ?? 0
    if (byte === BACKSLASH && index + 3 < size) {
      const high = (escaped[index + 1] ?? 0) - ZERO
      const middle = (escaped[index + 2] ?? 0) - ZERO
      const low = (escaped[index + 3] ?? 0) - ZERO
      if (((high | middle | low) & ~7) === 0) {
        byte = (high << 6) | (middle << 3) | low
        index += 3
      }
    }
    bytes[length++] = byte
  }
  return bytes.subarray(0, length)
}
