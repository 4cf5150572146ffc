import type { Command } from 'commander'
import { visibleText } from '#shared/visible-text'

export interface JsonOption {
  json?: boolean
}

/** A command that prints text for people, or with `--json` one value for programs. */
export function dataCommand(program: Command, usage: string, description: string): Command {
  return program.command(usage).description(description).option('--json', 'print JSON')
}

/** The data command that runs when a group is given none. A mistyped one would be its argument. */
export function defaultCommand(group: Command, name: string, description: string): Command {
  return group
    .command(name, { isDefault: true })
    .description(`${description} (the default)`)
    .option('--json', 'print JSON')
    .allowExcessArguments()
    .hook('preAction', (command) => {
      const [extra] = command.args
      const help = `muster ${group.name()} --help`
      if (extra !== undefined) command.error(`error: '${extra}' is not understood. See: ${help}`)
    })
}

/** Text from agents must not act on the terminal that it is printed to. */
export function print({ json }: JsonOption, value: unknown, text: string): void {
  console.log(json ? JSON.stringify(value, null, 2) : visibleText(text))
}

/** Standard output is kept for the data. */
export function warn(warnings: string[]): void {
  for (const warning of warnings) console.error(`muster: ${visibleText(warning)}`)
}

/** A file or a pipe gets these very bytes. Only a terminal gets hidden characters made visible. */
export function printExactly(options: JsonOption, value: unknown, text: string): void {
  if (options.json) print(options, value, text)
  else process.stdout.write(process.stdout.isTTY ? visibleText(text) : text)
}

/** With no rows it is `whenEmpty`, if that is given. */
export function table(header: string[], rows: string[][], whenEmpty?: string): string {
  if (rows.length === 0 && whenEmpty !== undefined) return whenEmpty
  const all = [header, ...rows]
  const widths = header.map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  )
  return all
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
