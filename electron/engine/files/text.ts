import { readFileSync, renameSync, statSync } from 'node:fs'
import { messageOf, Refusal } from '#shared/refusal'

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it does not exist',
  EACCES: 'permission is denied',
}

export function causeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? String(error.code) : ''
  return CAUSES[code] ?? messageOf(error)
}

/** Text as people save it (UTF-8, or UTF-16 with a BOM; any line ends), with plain line feeds. */
export function decodeText(bytes: Uint8Array, source: string): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex')
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8'
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n')
  } catch {
    // Both faults have one remedy.
  }
  throw new Refusal('invalid', `${source} is not UTF-8 text. Save it as UTF-8.`)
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

/** Moves a damaged file out of the way, and gives its new path. */
export function setAside(path: string): string {
  const aside = `${path}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`
  renameSync(path, aside)
  return aside
}
