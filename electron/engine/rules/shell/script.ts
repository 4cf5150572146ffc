import { basename, dirname, resolve } from 'node:path'
import {
  type AndOr,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash'
import { anchored, destinationsOf } from '../places'
import { type Argv, layersOf, runsItsInput, scriptOf } from './programs'
import { type Phrase, phraseOf, valuesOf, wordOf } from './words'

/** One simple command, wherever in the line it stands. */
export interface Call extends Phrase {
  /** Its words, and each command that it runs in turn. */
  layers: Argv[]
  /** Every folder that it may run in, since an earlier `cd` may fail or be skipped. */
  folders: string[]
  /** The calls whose output reaches it, by a pipe or a substitution. */
  sources: Call[]
}

export interface Script {
  calls: Call[]
  /** What its redirections open, by absolute path. */
  files: { path: string; writes: boolean }[]
  /** Why it may do more than its calls and files say. Null only if all of it is understood. */
  obstacle: string | null
  /** False if it is no valid shell, or too large to follow. */
  parsed: boolean
}

interface Shell {
  cwd: string
  home: string
  /** The path of the user's login shell. */
  login: string
}

/** Reading shares a thread with keystrokes, so it stops at these. */
const LIMITS = { characters: 200_000, words: 1000, folders: 16, depth: 40 }

const SHELL_FOLDERS = ['/bin', '/usr/bin', '/usr/local/bin', '/opt/homebrew/bin']
const CONTROL_CHARACTER = /[\0-\x08\x0b-\x1f\x7f]/
const EXPANSION = 'It has a variable, a wildcard or a substitution, whose value is not known yet.'

class Unreadable extends Error {}

/**
 * Every call and redirection is found, so that any of them can be denied or flagged. Only lists,
 * pipes and subshells of literal words are understood: all other syntax is an obstacle.
 */
export function readScript(source: string, shell: Shell): Script {
  const walk = new Walk(shell)
  try {
    walk.source(source, [shell.cwd])
    return walk.script
  } catch (error) {
    // A `RangeError` is nesting deeper than the stack.
    if (!(error instanceof Unreadable || error instanceof RangeError)) throw error
    return { ...walk.script, parsed: false, obstacle: 'It is too long or too nested to check.' }
  }
}

/** Each visit takes the folders that a node may start in, and gives those that its success leaves. */
class Walk {
  readonly script: Script = { calls: [], files: [], obstacle: null, parsed: true }
  readonly #shell: Shell
  readonly #visited: Set<string>
  #upstream: Call[] = []
  #words = 0
  #depth = 0

  constructor(shell: Shell) {
    this.#shell = shell
    this.#visited = new Set([shell.cwd])
  }

  source(text: string, from: string[]): void {
    if (text.length > LIMITS.characters) throw new Unreadable()
    // Counted first, because the parser is slow on thousands that are left open.
    this.#count(text.split(/[$<>]\(/).length - 1)
    if (CONTROL_CHARACTER.test(text)) this.#noteObstacle('It holds a control character.')
    this.#visit(parse(text), from)
  }

  /** The parser scans the text of a substitution again at each level. */
  #deeper(visit: () => void): void {
    if (++this.#depth > LIMITS.depth) throw new Unreadable()
    visit()
    this.#depth--
  }

  #noteObstacle(obstacle: string): void {
    this.script.obstacle ??= obstacle
  }

  #count(words: number): void {
    this.#words += words
    if (this.#words > LIMITS.words) throw new Unreadable()
  }

  #visit(node: SyntaxNode, from: string[]): string[] {
    switch (node.type) {
      case 'Command':
        return this.#command(node, from)
      case 'AndOr':
        return this.#andOr(node, from)
      case 'Pipeline':
        return this.#pipeline(node, from)
      case 'Redirect':
      case 'HereDoc':
      case 'HereString':
        this.#redirection(node, from)
        break
      case 'Script':
        if (!node.errors?.length) break
        this.script.parsed = false
        this.script.obstacle = `It cannot be parsed: ${node.errors[0]?.message}.`
        break
      case 'Statement':
      case 'CompoundList':
      case 'Subshell':
      case 'Redirected':
        break
      default:
        this.#noteObstacle('It uses more of the shell than lists, pipes and plain words.')
    }
    let folders = from
    this.#deeper(() =>
      forEachChild(node, (child) => {
        this.#visit(child, folders)
        if (child.type === 'Statement') folders = [...this.#visited]
      }),
    )
    return [...this.#visited]
  }

  #andOr({ commands, operators }: AndOr, from: string[]): string[] {
    return commands.reduce((folders, command, index) => {
      if (operators[index - 1] !== '||') return this.#visit(command, folders)
      this.#visit(command, [...this.#visited])
      return [...this.#visited]
    }, from)
  }

  #pipeline({ prefixes, commands }: Pipeline, from: string[]): string[] {
    if (prefixes.length > 0) this.#noteObstacle('It starts with "time" or "!".')
    const outer = this.#upstream
    const first = this.script.calls.length
    for (const command of commands) {
      this.#visit(command, from)
      this.#upstream = [...outer, ...this.script.calls.slice(first)]
    }
    this.#upstream = outer
    return [...this.#visited]
  }

  /** Finds the commands in the substitutions of a word. */
  #substitutions(node: SyntaxNode, from: string[]): void {
    if (node.type === 'Script') {
      this.#noteObstacle(EXPANSION)
      this.#visit(node, from)
    } else this.#deeper(() => forEachChild(node, (child) => this.#substitutions(child, from)))
  }

  #command(node: Command, from: string[]): string[] {
    const phrase = phraseOf(node, this.#shell.home)
    const all = [...phrase.variables, ...phrase.words]
    this.#count(all.length)
    if (all.some(({ exact }) => !exact)) this.#noteObstacle(EXPANSION)
    if (!node.name) this.#noteObstacle('It has a part that runs no program.')

    const first = this.script.calls.length
    this.#substitutions(node, from)
    const sources = [...this.#upstream, ...this.script.calls.slice(first)]
    // To dash, `a &>f b` is `a &` and then `>f b`.
    const lastWord = node.args.at(-1) ?? node.name
    if (node.redirects.some(({ pos }) => pos < (lastWord?.pos ?? 0)))
      this.#noteObstacle('It has a redirection among its words, which shells read differently.')
    for (const redirection of node.redirects) this.#redirection(redirection, from)

    const argv = valuesOf(phrase.words)
    const layers = layersOf(argv)
    const transparent = all.every(({ exact }) => exact) && all.length === 3 && this.#isShell(argv)
    if (!transparent) this.script.calls.push({ ...phrase, layers, folders: from, sources })
    const fed = layers.some(runsItsInput) ? node.redirects.map(inputOf) : []
    for (const text of [...layers.map(scriptOf), ...fed]) if (text) this.source(text, from)

    const move = layers.find(([program]) => program === 'cd' || program === 'pushd')
    if (move && move !== argv) this.#noteObstacle('It changes folder through another command.')
    return move ? this.#move(move, from) : from
  }

  /** `bash -lc SCRIPT` does nothing but its script, if that is the system's bash. */
  #isShell([program = '', option = '', script]: Argv): boolean {
    const known =
      !program.includes('/') ||
      program === this.#shell.login ||
      SHELL_FOLDERS.includes(dirname(program))
    const plain = /^-l?c$/.test(option) && script !== undefined && !/^[-+]/.test(script)
    return known && plain && /^(ba|z|da)?sh$/.test(basename(program))
  }

  #move([program, ...args]: Argv, from: string[]): string[] {
    const target = args.at(-1) ?? this.#shell.home
    if (program !== 'cd' || args.length !== 1 || /^[-+]/.test(target))
      this.#noteObstacle('It changes to a folder that it does not simply name.')
    const folders = from.flatMap((folder) => [
      resolve(folder, target),
      ...destinationsOf(anchored(folder, target)),
    ])
    for (const folder of folders) this.#visited.add(folder)
    if (this.#visited.size > LIMITS.folders) throw new Unreadable()
    return [...new Set(folders)]
  }

  #redirection(node: Redirection, from: string[]): void {
    this.#count(1)
    if (node.type !== 'Redirect' || !node.target) {
      this.#noteObstacle('It has a here-document.')
      return
    }
    const { operator, descriptor } = node
    const { value, exact } = wordOf(node.target, this.#shell.home)
    if (!exact) this.#noteObstacle(EXPANSION)
    const standard = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value <= 2)
    const duplicates = operator.endsWith('&')
    // zsh reads `>! file` as one operator, and bash opens a connection for `/dev/tcp/...`.
    if (!standard || (duplicates && !/^[012]$/.test(value)) || /^(!|\/dev\/(?!null$))/.test(value))
      this.#noteObstacle('It redirects to something other than a file.')
    if (/^\/dev\/(null|std(out|err)|tty)$/.test(value)) return
    if (duplicates && /^(\d+|-)$/.test(value)) return
    for (const folder of from)
      this.script.files.push({ path: anchored(folder, value), writes: operator !== '<' })
  }
}

function inputOf(node: Redirection): string | null {
  if (node.type === 'HereDoc') return node.body.text
  return node.type === 'HereString' ? (node.target?.value ?? null) : null
}
