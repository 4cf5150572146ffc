import type { Command } from 'commander'
import type { Board } from '#shared/desk/pages'
import { describeProblem } from '#shared/desk/records'
import type { CommandName, Params, Result } from '#shared/protocol/commands'
import { withEngine } from '../connection'
import { dataCommand, type JsonOption, print, warn } from '../output'

export async function callAndPrint<N extends CommandName>(
  options: JsonOption,
  name: N,
  params: Params<N>,
  text: (result: Result<N>) => string,
): Promise<void> {
  const result = await withEngine((engine) => engine.call(name, params))
  print(options, result, text(result))
}

export function warnOfProblems({ dir, problems }: Board): void {
  warn(problems.map((problem) => `${dir}/${describeProblem(problem)}`))
}

export interface ActingOptions extends JsonOption {
  as?: string
}

/** A command that is done by a party of the Desk. */
export function actingCommand(desk: Command, usage: string, description: string): Command {
  return dataCommand(desk, usage, description).option(
    '--as <seat>',
    'as the owner, act for this seat',
  )
}
