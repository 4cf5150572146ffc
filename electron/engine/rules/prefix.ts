import { parse } from 'unbash'
import { Refusal } from '#shared/refusal'
import { anchored, leavesAll } from './places'
import { risksInWords, runsDownload, writtenBy } from './risks'
import {
  type Argv,
  findActions,
  isShell,
  layersOf,
  operandsOf,
  optionsOf,
  programOf,
  runsItsInput,
  scriptOf,
  wrappedAt,
} from './shell/programs'
import type { Call } from './shell/script'
import { type Phrase, phraseOf, valuesOf } from './shell/words'

const FLEET_CONTROL = /^(muster|tmux)(@.*)?$/

/** Builtins that change what later commands mean, or that run code hidden in a variable's name. */
const SHELL_STATE =
  /^(export|declare|typeset|local|readonly|unset|set|setopt|shopt|alias|hash|enable|read|readarray|mapfile|getopts|let|wait|compgen|fc|jobs|popd)$/

/** Refuses anything but the literal words of one command. */
export function parsePrefix(pattern: string, home: string): Phrase {
  const refusal = (cause: string): Refusal =>
    new Refusal('invalid', `That is no command prefix: ${cause}.`)
  const { commands, errors } = parse(pattern)
  if (errors?.[0]) throw refusal(errors[0].message)
  const node = commands[0]?.command
  if (node?.type !== 'Command' || node.end < pattern.trimEnd().length)
    throw refusal('give the first words of one command, and a rule for each part of a longer line')
  if (node.redirects.length > 0) throw refusal('a redirection needs a path rule for its file')
  if (!node.name) throw refusal('it names no program')
  const phrase = phraseOf(node, home)
  const loose = [...phrase.variables, ...phrase.words].find(({ exact }) => !exact)
  if (loose)
    throw refusal(
      `the shell would expand ${loose.value}. Quote it, or leave it out, as a prefix covers the words after it`,
    )
  return phrase
}

/** Any word counts, since there are many ways to start a program, such as `pnpm exec muster`. */
export function controlsFleet(argv: Argv): boolean {
  return [...layersOf(argv).map(programOf), ...argv].some((word) => FLEET_CONTROL.test(word))
}

/** Why no prefix covers this call, however long. */
export function obstacleIn(call: Call): string | null {
  const { layers, words } = call
  if (controlsFleet(valuesOf(words))) return 'No rule allows a muster or tmux command.'
  if (runsDownload(call)) return 'It runs a download.'
  if (layers.some((argv) => isShell(argv) && runsItsInput(argv)))
    return 'It starts a shell that runs whatever it is fed.'
  if (layers.some((argv) => programOf(argv) === 'xargs'))
    return 'xargs adds arguments that are not known yet.'
  return null
}

/** How many words it takes to say what this command runs. */
function wordsNeeded(argv: Argv): number {
  const program = programOf(argv)
  const assigns = /^(printf|test|\[)$/.test(program) && argv.some((word) => word.startsWith('-v'))
  if (assigns || SHELL_STATE.test(program)) return argv.length
  if (scriptOf(argv) !== null || findActions(argv).length > 0) return argv.length
  if (isShell(argv) || program === 'source' || program === '.')
    return argv.indexOf(operandsOf(argv)[0] ?? '', 1) + 1 || argv.length
  const at = wrappedAt(argv)
  if (at === 0) return 1
  return at === argv.length ? at : at + wordsNeeded(argv.slice(at))
}

function startsWith(words: string[], prefix: string[]): boolean {
  return prefix.every((word, index) => words[index] === word)
}

/** For an allow rule. `folders` are the peer's own. */
export function covers(prefix: Phrase, call: Call, folders: string[]): boolean {
  const given = valuesOf(prefix.words)
  const argv = valuesOf(call.words)
  const sameVariables =
    prefix.variables.length === call.variables.length &&
    startsWith(valuesOf(call.variables), valuesOf(prefix.variables))
  if (!sameVariables || !startsWith(argv, given)) return false
  if (given.length === argv.length) return true
  if (given.length < wordsNeeded(argv)) return false

  const leaves = (path: string): boolean => leavesAll(folders, path)
  const inner = call.layers.at(-1) ?? []
  const givenInner = layersOf(given).at(-1) ?? []
  if (inner[0] === 'cd') return !call.folders.some((at) => leaves(anchored(at, inner[1] ?? '')))
  const risks = risksInWords(call.layers)
  const named = risksInWords(layersOf(given))
  if (!risks.every((risk) => named.includes(risk))) return false
  if (!risks.includes('recursive-delete')) return true
  // `rm -r build` is leave to delete one folder, and `rm -r` any of the peer's own.
  return operandsOf(givenInner).length === 0 && !writtenBy(call).some(leaves)
}

/**
 * For a deny rule, which looks past the program's folder, variables, wrappers and the order of
 * options. It is `maybe` where the words are all there but need not mean the same.
 */
export function catches(prefix: Phrase, call: Call): 'yes' | 'maybe' | 'no' {
  const given = valuesOf(prefix.words)
  const within = (all: string[], some: string[]): boolean => some.every((one) => all.includes(one))
  if (!within(valuesOf(call.variables), valuesOf(prefix.variables))) return 'no'
  const caught = call.layers.some(
    (argv) =>
      programOf(argv) === programOf(given) &&
      startsWith(operandsOf(argv), operandsOf(given)) &&
      within(optionsOf(argv), optionsOf(given)),
  )
  if (caught) return 'yes'
  const argv = valuesOf(call.words)
  const named = argv.some((word) => programOf([word]) === programOf(given))
  return named && within(argv, given.slice(1)) ? 'maybe' : 'no'
}
