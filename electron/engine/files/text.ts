import { readFileSync, renameSync, statSync } from 'node:fs'
import { codeOf, messageOf, Refusal } from '#shared/refusal'

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it does not exist',
  EACCES: 'permission is denied',
  ELOOP: 'its links form a loop',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is full',
}

export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error)] ?? messageOf(error)
}

function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex')
  return mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8'
}

/** Text as people save it (UTF-8, or UTF-16 with a BOM; any line ends), with plain line feeds. */
export function decodeText(bytes: Uint8Array, source: string): string {
  try {
    const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes)
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n')
  } catch {
    // Both faults have one remedy.
  }
  throw new Refusal('invalid', `${source} is not UTF-8 text. Save it as UTF-8.`)
}

/** Text with the encoding, the BOM and the commonest line end of the bytes that it replaces. */
export function encodeLike(text: string, model: Uint8Array): Buffer {
  const encoding = encodingOf(model)
  const before = new TextDecoder(encoding, { ignoreBOM: true }).decode(model)
  const ends = before.match(/\r\n?|\n/g) ?? []
  const count = (end: string): number => ends.filter((found) => found === end).length
  const [end = '\n'] = ['\n', '\r\n', '\r'].sort((a, b) => count(b) - count(a))
  const whole = (before.startsWith('\ufeff') ? '\ufeff' : '') + text.replaceAll('\n', end)
  if (encoding === 'utf-8') return Buffer.from(whole)
  const bytes = Buffer.from(whole, 'utf16le')
  return encoding === 'utf-16be' ? bytes.swap16() : bytes
}

export function readTextFile(path: string, maxBytes: number): string {
  let bytes: Buffer
  try {
    const stats = statSync(path)
    if (!stats.isFile()) throw new Error('it is not a regular file')
    if (stats.size > maxBytes) throw new Error(`it is over ${maxBytes / 1024} KB`)
    bytes = readFileSync(path)
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${path}: ${causeOf(error)}.`)
  }
  return decodeText(bytes, path)
}

export function asideName(path: string): string {
  return `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`
}

/** Moves a damaged file out of the way, and gives its new path. */
export function setAside(path: string): string {
  const aside = asideName(path)
  renameSync(path, aside)
  return aside
}
