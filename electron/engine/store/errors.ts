const SQLITE_BUSY = 5
const SQLITE_CORRUPT = 11
const SQLITE_FULL = 13
const SQLITE_NOTADB = 26
/** SQLite reports a quota as the first, and an index of the log that cannot grow as the second. */
const SQLITE_IOERR_WRITE = 778
const SQLITE_IOERR_SHMSIZE = 4874

/** An error that comes from a thread has kept only its words. */
const DAMAGE_WORDS = /^(database disk image is malformed|file is not a database)$/
const FULL_WORDS = /\b(ENOSPC: no space|EDQUOT:|database or disk is full)/

/** A file that is damaged in a way that SQLite itself passes over. */
export class Damage extends Error {}

function extendedCode(error: unknown): number {
  return error instanceof Error && 'errcode' in error ? Number(error.errcode) : 0
}

const primaryCode = (error: unknown): number => extendedCode(error) & 0xff

export function isBusy(error: unknown): boolean {
  return primaryCode(error) === SQLITE_BUSY
}

export function isDamage(error: unknown): boolean {
  return (
    error instanceof Damage ||
    [SQLITE_CORRUPT, SQLITE_NOTADB].includes(primaryCode(error)) ||
    (error instanceof Error && DAMAGE_WORDS.test(error.message))
  )
}

/** Of SQLite or of a file, also where another error has quoted it. */
export function isDiskFull(error: unknown): boolean {
  return (
    [SQLITE_FULL, SQLITE_IOERR_WRITE, SQLITE_IOERR_SHMSIZE].includes(extendedCode(error)) ||
    (error instanceof Error && FULL_WORDS.test(error.message))
  )
}
