import { parse } from 'shell-quote'
import { Refusal } from '#shared/refusal'

export interface FilePosition {
  /** Absolute, so that it cannot read as a flag. */
  file: string
  line: number
  column: number
}

/** Tried in this order when the owner has named none. Each has a window of its own. */
export const KNOWN_EDITORS: readonly string[] = [
  'code --goto {file}:{line}:{column}',
  'cursor --goto {file}:{line}:{column}',
  'codium --goto {file}:{line}:{column}',
  'zed {file}:{line}:{column}',
  'subl {file}:{line}:{column}',
  'idea --line {line} {file}',
  'kate --line {line} --column {column} {file}',
  'gnome-text-editor +{line} {file}',
  'gedit +{line} {file}',
]

/** Splits first and fills in after, so a path stays one argument whatever it holds. */
export function editorArgv(
  command: string,
  position: FilePosition,
  env: Record<string, string | undefined>,
): [string, ...string[]] {
  const words = parse(command, env).map((word) => {
    if (typeof word === 'string') return word.replace(/^~(?=\/)/, () => env.HOME ?? '~')
    throw new Refusal(
      'invalid',
      'The editor command runs without a shell. Take pipes, redirections and wildcards out of it in Settings.',
    )
  })
  const [program, ...args] = words
  if (!program || program.includes('{file}')) {
    throw new Refusal('invalid', 'The editor command in Settings must start with a program.')
  }
  if (!args.some((arg) => arg.includes('{file}'))) args.push('{file}')
  const fill = (arg: string): string =>
    arg.replace(/\{(file|line|column)\}/g, (_all, name: keyof FilePosition) =>
      String(position[name]),
    )
  return [program, ...args.map(fill)]
}
