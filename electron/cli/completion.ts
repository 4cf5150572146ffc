import { Argument, type Command } from 'commander'
import { withEngine } from './connection'

/** Each asks `muster complete`, so it never goes out of date. With no answer, it offers files. */
const SCRIPTS = {
  bash: `_muster() {
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(muster complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _muster muster`,
  zsh: `_muster() {
  local -a found
  found=(\${(f)"$(muster complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _muster muster`,
}

/** What may stand in the place of `typed`, after the words `before`. */
async function candidates(program: Command, before: string[], typed: string): Promise<string[]> {
  const help = program.createHelp()
  let command = program
  let given = 0
  let awaiting: Command['options'][number] | undefined
  for (const word of before) {
    if (word === '--') return []
    const option = command.options.find(({ long, short }) => word === long || word === short)
    const inner = given === 0 && command.commands.find((one) => one.name() === word)
    if (awaiting) awaiting = undefined
    else if (option?.required) awaiting = option
    else if (inner) command = inner
    else if (!word.startsWith('-')) given++
  }

  const names = async (list: 'peer.list' | 'host.list'): Promise<string[]> =>
    (await withEngine((engine) => engine.call(list, {})).catch(() => [])).map(({ name }) => name)
  if (awaiting?.long === '--peer') return names('peer.list')
  if (awaiting?.long === '--host') return names('host.list')
  if (awaiting) return awaiting.argChoices ?? []
  if (typed.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? [])
  if (command.commands.length > 0) return help.visibleCommands(command).map((one) => one.name())

  const { registeredArguments: all, parent } = command
  const argument = all[given] ?? all.find(({ variadic }) => variadic)
  const isName = /^names?$/.test(argument?.name() ?? '') && !/^(add|enroll)$/.test(command.name())
  if (isName && parent === program) return names('peer.list')
  if (isName && parent?.name() === 'host') return names('host.list')
  return argument?.argChoices ?? []
}

/** It reads every other command, so it is added last. */
export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes muster in a shell')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell]))

  program.command('complete [words...]', { hidden: true }).action(async (words: string[]) => {
    const typed = words.at(-1) ?? ''
    for (const word of await candidates(program, words.slice(0, -1), typed))
      if (word.startsWith(typed)) console.log(word)
  })
}
