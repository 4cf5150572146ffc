import { resolve } from 'node:path'
import { type Ask, Risk } from '#shared/approval'
import { isWithin } from '#shared/paths'
import { anchored, areFew, leavesAll } from './places'
import {
  type Argv,
  isInterpreter,
  operandsOf,
  optionsOf,
  programOf,
  runsItsInput,
} from './shell/programs'
import { type Call, readScript, type Script } from './shell/script'
import type { Territory } from './territory'

const ELEVATOR = /^(sudo|sudoedit|doas|su|pkexec|run0)$/
const DOWNLOADER = /^(curl|wget|fetch|https?|xh|aria2c)$/
const WRITES_ALL = /^(rm|rmdir|unlink|shred|mv|touch|mkdir|tee|truncate|chmod|chown)$/
const WRITES_LAST = /^(cp|ln|install|rsync)$/

/** A long option may be cut short, as in `--rec`. */
function hasOption(argv: Argv, pattern: RegExp): boolean {
  return optionsOf(argv).some((option) => pattern.test(option))
}

function deletesRecursively(argv: Argv): boolean {
  const program = programOf(argv)
  if (program === 'rm') return hasOption(argv, /^(-[rR]$|--r)/)
  if (program === 'find') return argv.some((word) => /^(-delete|(.*\/)?rm)$/.test(word))
  if (program === 'rsync') return hasOption(argv, /^--del/)
  if (program !== 'git') return program === 'rimraf'
  return operandsOf(argv)[0] === 'clean' && !hasOption(argv, /^(-n|--dry-run)$/)
}

function pushesByForce(argv: Argv): boolean {
  const [verb, ...refs] = operandsOf(argv)
  if (programOf(argv) !== 'git' || verb !== 'push') return false
  const overwrites = /^(-[fd]$|--(for|m|de|pru))/
  return hasOption(argv, overwrites) || refs.some((ref) => /^[+:]./.test(ref))
}

/** The risks that a command's own words show. */
export function risksInWords(layers: Argv[]): Risk[] {
  const found: Risk[] = []
  if (layers.some(deletesRecursively)) found.push('recursive-delete')
  if (layers.some(pushesByForce)) found.push('force-push')
  if (layers.some((argv) => ELEVATOR.test(programOf(argv)))) found.push('sudo')
  return found
}

export function runsDownload({ layers, sources }: Call): boolean {
  const runsSubstitution = (argv: Argv): boolean =>
    (isInterpreter(argv) || programOf(argv) === 'eval') &&
    /^([$<]\(|`)/.test(operandsOf(argv)[0] ?? '')
  return (
    layers.some((argv) => runsItsInput(argv) || runsSubstitution(argv)) &&
    sources.some((source) => source.layers.some((argv) => DOWNLOADER.test(programOf(argv))))
  )
}

/** The paths that the common file commands change. Any other program may write anywhere unseen. */
export function writtenBy({ layers, folders }: Call): string[] {
  const targets = layers.flatMap((argv) => {
    const program = programOf(argv)
    if (WRITES_ALL.test(program)) return operandsOf(argv)
    if (WRITES_LAST.test(program)) return operandsOf(argv).slice(1).slice(-1)
    if (program === 'sed' && hasOption(argv, /^(-i|--in-place)/)) return operandsOf(argv).slice(-1)
    return program === 'dd' ? argv.flatMap((word) => /^of=(.+)/.exec(word)?.[1] ?? []) : []
  })
  return targets
    .filter((target) => target !== '/dev/null')
    .flatMap((target) => folders.map((folder) => anchored(folder, target)))
}

export function scriptIn(ask: Ask, { home, loginShell }: Territory): Script {
  return readScript(ask.content, { cwd: ask.cwd, home, login: loginShell })
}

export function risksOf(ask: Ask, territory: Territory): Risk[] {
  const { calls = [], files = [] } = ask.kind === 'command' ? scriptIn(ask, territory) : {}
  const written = [
    ...(ask.kind === 'edit' ? ask.paths : []),
    ...files.flatMap(({ path, writes }) => (writes ? path : [])),
    ...calls.flatMap(writtenBy),
  ]
  const found = new Set(calls.flatMap(({ layers }) => risksInWords(layers)))
  if (calls.some(runsDownload)) found.add('download-to-shell')
  const leaves = areFew(written)
    ? (path: string) => leavesAll(territory.folders, path)
    : (path: string) => !territory.folders.some((folder) => isWithin(folder, resolve(path)))
  if (written.some(leaves)) found.add('outside-folder')
  return Risk.options.filter((risk) => found.has(risk))
}
