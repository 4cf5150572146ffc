/** One word for a POSIX shell, whatever it holds. */
export function shellWord(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`
}

export function shellLine(argv: readonly string[]): string {
  return argv.map(shellWord).join(' ')
}

/** The same for a person to read, with quotes only where a shell needs them. */
export function readableWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word)
}

export function readableLine(argv: readonly string[]): string {
  return argv.map(readableWord).join(' ')
}
