import type { Sandbox } from './sandbox'

/** Whether the conversation that the model was last asked about holds this text. */
export function remembers({ model }: Sandbox, text: string): boolean {
  const turn = model.turns.at(-1)
  if (!turn) throw new Error('The model has had no turn.')
  return JSON.stringify(turn.history).includes(text)
}

export function promptsWith({ model }: Sandbox, text: string): string[] {
  return model.userTexts.filter((prompt) => prompt.includes(text))
}

export function timesReceived(sandbox: Sandbox, text: string): number {
  return promptsWith(sandbox, text).length
}
