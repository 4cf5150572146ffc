import { basename } from 'node:path'
import { adapters } from '#adapters/registry'
import type { Model } from '#shared/desk/records'
import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Records } from './records'

type Occupant = Pick<PeerConfig, 'runtime' | 'model' | 'effort' | 'args'>

/** An id in models.yaml, or the bare name of an executable. */
export function modelNamed({ models, settings }: Records, id: string): Model {
  const model = models.find((one) => one.id === id)
  if (model) return model
  if (Object.hasOwn(settings.executables, id))
    return { id, executable: id, args: [], enabled: true }
  const known = [...models.map((one) => one.id), ...Object.keys(settings.executables)]
  throw new Refusal(
    'not-found',
    `The Desk has no enabled model or executable "${id}". Choose one of: ${known.join(', ')}.`,
  )
}

export function strongest({ models }: Records): Model {
  if (models[0]) return models[0]
  throw new Refusal('not-found', "The Desk's models.yaml has no enabled model.")
}

/** The settings of a peer that runs this model. An agent that Muster knows runs as that runtime. */
export function occupantFor(
  { settings: { executables } }: Records,
  { id, executable, args }: Model,
): Occupant {
  const [program, ...own] =
    (Object.hasOwn(executables, executable) && executables[executable]) || []
  if (!program)
    throw new Refusal(
      'not-found',
      `The model ${id} needs the executable ${executable}, which desk.yaml lacks.`,
    )
  const words = [...own, ...args]
  const adapter = adapters.find(({ binary }) => binary?.name === basename(program))
  const runtime = (adapter ?? adapters.find(({ binary }) => !binary))?.runtime.id ?? ''
  const occupant: Occupant = {
    runtime,
    model: null,
    effort: null,
    args: adapter ? [] : [program, ...words],
  }
  for (let word = words.shift(); adapter && word !== undefined; word = words.shift()) {
    const [flag = '', attached] = word.split(/=(.*)/s)
    const { model, effort } = adapter.settingsFromFlag?.(flag, attached ?? words[0] ?? '') ?? {}
    if (!model && !effort) occupant.args.push(word)
    else if (attached === undefined) words.shift()
    occupant.model = model ?? occupant.model
    occupant.effort = effort ?? occupant.effort
  }
  return occupant
}
