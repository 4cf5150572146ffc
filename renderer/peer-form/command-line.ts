import { parse, quote } from 'shell-quote'

const SHELL = ['sh', '-c'] as const

/** Quoted text and escapes, in which a shell expands nothing. */
const LITERAL = /\\[\s\S]|'[^']*'|"(?:\\[\s\S]|[^"\\$`])*"/g
/** Operators, expansions, patterns and comments. A quote that is left holds an expansion. */
const SYNTAX = /[|&;<>()$`*?[\n"'\\]|(^|\s)[~#]/
const ASSIGNMENT = /^\s*[A-Za-z_]\w*=/

/** The words of a line, or null if it takes a shell to say what they are. */
export function splitWords(line: string): string[] | null {
  if (SYNTAX.test(line.replace(LITERAL, '_'))) return null
  const entries = parse(line)
  return entries.every((entry) => typeof entry === 'string') ? entries : null
}

export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote([word]))).join(' ')
}

export function needsShell(line: string): boolean {
  return ASSIGNMENT.test(line) || splitWords(line) === null
}

export function programArgs(line: string): string[] {
  return (needsShell(line) ? null : splitWords(line)) ?? [...SHELL, line]
}

/** The line that gives these arguments. */
export function programLine(args: readonly string[]): string {
  const [program, flag, script, ...rest] = args
  const wrapped = program === SHELL[0] && flag === SHELL[1] && rest.length === 0
  return wrapped && script !== undefined && needsShell(script) ? script : joinWords(args)
}
