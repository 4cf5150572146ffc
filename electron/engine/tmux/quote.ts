/** One tmux command, as the words that tmux should see. */
export type TmuxCommand = readonly string[]

const PLAIN = /[A-Za-z0-9_/.,:=@+-]/

/** A word for tmux's own parser, which otherwise expands `$`, `~` and more inside quotes. */
function quote(word: string): string {
  let quoted = ''
  for (const byte of Buffer.from(word)) {
    const character = String.fromCharCode(byte)
    quoted += PLAIN.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`
  }
  return `"${quoted}"`
}

export function commandLine(...commands: TmuxCommand[]): string {
  return commands.map((command) => command.map(quote).join(' ')).join(' ; ')
}

/** For the arguments that tmux expands as formats, where `#(...)` would run. Quoting is no help. */
export function literal(text: string): string {
  // tmux leaves a run of hashes before `[` as it is, because it may open a style.
  return text.replace(/#+\[?/g, (run) => (run.endsWith('[') ? run : run + run))
}

/** Commands for tmux's argv, where a word that ends in `;` would end its command. */
export function commandArgv(commands: readonly TmuxCommand[]): string[] {
  return commands.flatMap((command, index) => [
    ...(index > 0 ? [';'] : []),
    ...command.map((word) => word.replace(/;$/, '\\;')),
  ])
}
