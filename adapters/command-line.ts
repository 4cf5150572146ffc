import { Refusal } from '#shared/refusal'

/** `effect` follows "it": `changes the model`. */
export function refusedArgument(name: string, effect: string): Refusal {
  return new Refusal('invalid', `The argument ${name} is refused: it ${effect}.`)
}

/** In what `--version` has printed. */
export function versionIn(output: string): string | null {
  return /\d+\.\d+\.\d+/.exec(output)?.[0] ?? null
}
