import type { Command, CommandArgument, WordPart } from 'unbash'
import { shellWord } from '#shared/shell'

export interface Word {
  /** Without its quotes. What the shell would expand stays as it was written. */
  value: string
  /** The program gets exactly this value, as one argument, in bash, zsh and dash alike. */
  exact: boolean
}

/** A simple command, apart from its redirections. */
export interface Phrase {
  /** The variables set in front of it, as `NAME=value`. */
  variables: Word[]
  words: Word[]
}

/** What means nothing to a shell outside quotes: an escape, braces as in `@{u}`, and plain text. */
const INERT = /\\.|\{\w*\}|[\w@%+=:,./^~#!-]+|\P{ASCII}+/gsu

/** Tildes expand after `=` and `:` too, and zsh expands a leading `=`. */
const EXPANDING = /^~(?!\/|$)|[=:]~|^=./

/** Unquoted, a first word like these is an assignment or a keyword. */
const NO_PROGRAM =
  /=|^(if|then|elif|else|fi|for|select|while|until|do|done|case|in|esac|function|coproc|time)$/

const HOME = /^\$(HOME\b|\{HOME\})/

function isInert(text: string): boolean {
  return text.replace(INERT, '') === ''
}

function isExact(part: WordPart): boolean {
  if (part.type === 'Literal') return isInert(part.text)
  if (part.type === 'DoubleQuoted') return part.parts.every(({ type }) => type === 'Literal')
  return part.type === 'SingleQuoted'
}

export function wordOf(node: CommandArgument, home: string): Word {
  if (node.type === 'Assignment') {
    const { name, value, append, index, text } = node
    if (value.type !== 'Word' || append || index) return { value: text, exact: false }
    const assigned = wordOf(value, home)
    return { value: `${name}=${assigned.value}`, exact: assigned.exact }
  }
  const { text, value, parts } = node
  const bare = parts?.map((part) => (part.type === 'Literal' ? part.text : '"')).join('') ?? text
  const plain = parts?.every(isExact) ?? isInert(text)
  const exact = plain && !EXPANDING.test(bare.replaceAll('\\\n', ''))
  if (/^~(\/|$)/.test(text)) return { value: home + value.slice(1), exact }
  if (!exact) return { value: value.replace(HOME, () => home), exact }
  // A line continuation may stand between a tilde and either end of its word.
  return { value, exact: !(value.startsWith('~') && /^~?\\\n/.test(text)) }
}

export function phraseOf({ prefix, name, args }: Command, home: string): Phrase {
  return {
    variables: prefix.flatMap((node) => (node.type === 'Assignment' ? wordOf(node, home) : [])),
    words: (name ? [name, ...args] : []).map((node) => wordOf(node, home)),
  }
}

export function valuesOf(words: Word[]): string[] {
  return words.map(({ value }) => value)
}

/** As one would type it, with quotes only where they are needed. */
export function spell({ variables, words }: Phrase): string {
  const quoted = (text: string): string =>
    /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : shellWord(text)
  return [
    ...valuesOf(variables).map((text) => text.replace(/(?<==).+/s, quoted)),
    ...valuesOf(words).map((text, at) =>
      at === 0 && NO_PROGRAM.test(text) ? shellWord(text) : quoted(text),
    ),
  ].join(' ')
}
