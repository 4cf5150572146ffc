import { basename } from 'node:path'

/** A program and its arguments. */
export type Argv = string[]

/** For each program that runs the rest of its line: the options that take a value. */
const WRAPPERS = new Map<string, RegExp | null>([
  ['sudo', /^(-[A-Za-z]*[CDghpRrTtUu]|--(user|group|chdir|prompt|host))$/],
  ['doas', /^-[uC]$/],
  ['pkexec', /^--user$/],
  ['env', /^(-[uCP]|--(unset|chdir))$/],
  ['xargs', /^(-[adEILnPs]|--(arg-file|delimiter|max-args|max-procs))$/],
  ['timeout', /^(-[ks]|--(kill-after|signal))$/],
  ['nice', /^(-n|--adjustment)$/],
  ['ionice', /^-[cn]$/],
  ['time', /^(-[fo]|--(format|output))$/],
  ['stdbuf', /^-[ioe]$/],
  ['exec', /^-a$/],
  ['flock', /^-[wE]$/],
  ['caffeinate', /^-[tw]$/],
  ['npx', /^(-p|--package)$/],
  ['bunx', /^(-p|--package)$/],
  ...'nohup setsid command builtin busybox noglob chroot taskset'
    .split(' ')
    .map((name): [string, null] => [name, null]),
])

/** These take one operand before the program: a duration, a lock, a folder, a mask. */
const WITH_OPERAND = new Set(['timeout', 'flock', 'chroot', 'taskset'])

const SHELL = /^(ba|z|da|k|a|fi|c|tc)?sh$/
const INTERPRETER = /^(python[\d.]*|node|perl|ruby|php|source|\.)$/
const FIND_ACTION = /^-(exec|ok)(dir)?$/
const GIT_VALUED = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env))$/

/** Whatever its folder, and its case, which macOS ignores. */
export function programOf([program = '']: Argv): string {
  return basename(program).toLowerCase()
}

export function isShell(argv: Argv): boolean {
  return SHELL.test(programOf(argv))
}

export function isInterpreter(argv: Argv): boolean {
  return isShell(argv) || INTERPRETER.test(programOf(argv))
}

/** Where the command that a wrapper runs begins: 0 if this is no wrapper, the length if it names none. */
export function wrappedAt(argv: Argv): number {
  const program = programOf(argv)
  const valued = WRAPPERS.get(program)
  if (valued === undefined) return 0
  // `command -v` only looks a name up.
  if (program === 'command' && /^-[vV]$/.test(argv[1] ?? '')) return 0
  let operands = WITH_OPERAND.has(program) ? 1 : 0
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? ''
    if (valued?.test(word)) at++
    else if (!/^(-|\w+=)/.test(word) && operands-- === 0) return at
  }
  return argv.length
}

export function findActions(argv: Argv): Argv[] {
  if (programOf(argv) !== 'find') return []
  const actions: Argv[] = []
  let open: Argv | null = null
  for (const word of argv) {
    if (open && (word === ';' || word === '+')) open = null
    else if (open) open.push(word)
    else if (FIND_ACTION.test(word)) {
      open = []
      actions.push(open)
    }
  }
  return actions
}

/** The command, and each that it runs: `sudo env A=1 rm x` has three layers. */
export function layersOf(argv: Argv): Argv[] {
  if (argv.length === 0) return []
  const at = wrappedAt(argv)
  return [argv, ...(at > 0 ? [argv.slice(at)] : findActions(argv)).flatMap(layersOf)]
}

/** The shell code that this command is given as text. */
export function scriptOf(argv: Argv): string | null {
  const program = programOf(argv)
  const after = (option: RegExp): string | null => {
    const at = argv.findIndex((word) => option.test(word))
    return at < 0 ? null : (argv.slice(at + 1).find((word) => !word.startsWith('-')) ?? null)
  }
  if (program === 'eval') return argv.slice(1).join(' ')
  if (program === 'trap') return operandsOf(argv)[0] ?? null
  if (program === 'watch')
    return argv
      .slice(1)
      .join(' ')
      .replace(/^((-\S+|[\d.]+) )+/, '')
  if (program === 'env') return after(/^(-S|--split-string)$/)
  if (isShell(argv) || /^(su|flock|script|npx)$/.test(program))
    return after(/^(-[A-Za-z]*c[A-Za-z]*|--command)$/)
  return null
}

/** An interpreter that is given no program, and so runs its standard input. */
export function runsItsInput(argv: Argv): boolean {
  if (!isInterpreter(argv) || argv.includes('--version')) return false
  const [first = '-'] = operandsOf(argv)
  const told = isShell(argv) && optionsOf(argv).includes('-s')
  return told || first === '-' || first === '/dev/stdin'
}

function split(argv: Argv): { options: string[]; operands: string[] } {
  const options: string[] = []
  const operands: string[] = []
  const git = programOf(argv) === 'git'
  let ended = false
  for (let at = 1; at < argv.length; at++) {
    const word = argv[at] ?? ''
    if (ended || !/^-./.test(word)) operands.push(word)
    else if (word === '--') ended = true
    else options.push(word)
    if (git && operands.length === 0 && GIT_VALUED.test(word)) at++
  }
  return { options, operands }
}

/** The arguments that are not options. An option's value counts as one, except before git's verb. */
export function operandsOf(argv: Argv): string[] {
  return split(argv).operands
}

/** With `-rf` as `-r` and `-f`, and `--depth=1` also as `--depth`. */
export function optionsOf(argv: Argv): string[] {
  const clusters = programOf(argv) !== 'find'
  return split(argv).options.flatMap((option) => {
    if (option.startsWith('--')) return [option, option.replace(/=.*/s, '')]
    const clustered = clusters && /^-[A-Za-z\d]+$/.test(option)
    return clustered ? [...option.slice(1)].map((letter) => `-${letter}`) : option
  })
}
