import { randomUUID } from 'node:crypto'
import { chmodSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { access, chmod, constants, mkdir, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import { codeOf } from '#shared/refusal'

const temporaryBeside = (path: string): string => join(dirname(path), `.${randomUUID()}.tmp`)

/** Null if there is no such file. */
export function bytesOf(path: string): Buffer | null {
  try {
    return readFileSync(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw error
  }
}

/**
 * Gives a small file all of a text or leaves it as it was, also on a full disk, where the common
 * libraries take a short write for a whole one. It goes through any link. With no `mode`, a file
 * keeps its own.
 */
export function writeWhole(
  path: string,
  text: string | Uint8Array,
  mode?: number,
  flush = false,
): void {
  const target = destinationOf(path)
  const temporary = temporaryBeside(target)
  try {
    const wanted = mode ?? statSync(target, { throwIfNoEntry: false })?.mode
    writeFileSync(temporary, text, { flag: 'wx', mode: wanted, flush })
    if (wanted) chmodSync(temporary, wanted)
    renameSync(temporary, target)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw error
  }
}

/**
 * Gives a file new bytes in one step, through any link and with its mode. False, with nothing
 * written, if it no longer holds `expected`; null expects no file.
 */
export async function replaceFile(
  path: string,
  bytes: Uint8Array,
  expected: Buffer | null,
): Promise<boolean> {
  const target = destinationOf(path)
  const temporary = temporaryBeside(target)
  // A rename would go past a read-only mode.
  if (expected) await access(target, constants.W_OK)
  await mkdir(dirname(target), { recursive: true })
  try {
    const mode = expected ? (await stat(target)).mode : undefined
    await writeFile(temporary, bytes, { flag: 'wx', flush: true, mode })
    if (mode) await chmod(temporary, mode)
    // No turn of the event loop lies between this look and the rename.
    const now = bytesOf(target)
    if (now && expected ? !now.equals(expected) : now !== expected) return false
    renameSync(temporary, target)
    return true
  } finally {
    await rm(temporary, { force: true })
  }
}
