import { accessSync, constants, statSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { adapterFor, adapters } from '#adapters/registry'
import { DEFAULT_CONFIG, type PeerConfig } from '#shared/peer'
import type { Setup } from '#shared/preset'
import { Refusal } from '#shared/refusal'
import { Runtime } from '#shared/runtime'
import { causeOf } from '../files/text'

/** tmux would start a pane in some other folder without a word. */
export function checkFolder(cwd: string): void {
  try {
    if (!statSync(cwd).isDirectory()) throw new Error('it is not a folder')
    accessSync(cwd, constants.R_OK | constants.X_OK)
  } catch (error) {
    throw new Refusal(
      'invalid',
      `Cannot use the folder ${cwd}: ${causeOf(error)}. Create it, or choose another.`,
    )
  }
}

/** Refuses a setting that the runtime would ignore, or cannot take. */
export function checkConfig(config: PeerConfig, resume: string | null): void {
  const adapter = adapterFor(config.runtime)
  const { settings, id } = adapter.runtime
  if (!config.globalInstructions && adapter.runtime.kind === 'agent')
    checkLeavesOutGlobals(adapter.runtime)
  for (const setting of Runtime.shape.settings.element.options) {
    // Trust only permits, so it is harmless where no dialog asks for it.
    if (setting === 'trust' || settings.includes(setting)) continue
    if (!isDeepStrictEqual(config[setting], DEFAULT_CONFIG[setting])) {
      throw new Refusal('invalid', `A ${id} peer has no ${setting} setting. Leave it out.`)
    }
  }
  if (config.breakers === 'allow' && config.approval !== 'yolo') {
    throw new Refusal('invalid', 'Only a yolo peer can pass its circuit breakers unasked.')
  }
  checkEffort(config.effort, adapter.runtime)
  checkSetup(config)
  checkItems(config)
  checkPresence(config, adapter.runtime)
  adapter.check(config, resume)
}

/** Agents take a wrong one without a word, and then ignore it or fail every turn. */
export function checkEffort(effort: string | null, { label, efforts }: Runtime): void {
  if (!effort || efforts.includes(effort)) return
  const remedy = efforts.length > 0 ? `Choose one of: ${efforts.join(', ')}.` : 'Leave it out.'
  throw new Refusal('invalid', `${label} has no effort "${effort}". ${remedy}`)
}

export function checkLeavesOutGlobals({ label, settings }: Runtime): void {
  if (settings.includes('globalInstructions')) return
  throw new Refusal(
    'invalid',
    `${label} cannot leave out your global instruction files and keep the project's. Keep them in.`,
  )
}

/** Refuses what a sweep cannot have. */
export function checkSetup(setup: Setup & { writableRoots?: string[] }): void {
  if (setup.tier !== 'sweep') return
  const conflicts: [unknown, string][] = [
    [setup.review, 'has no work to review. Turn review off'],
    [setup.delegation !== 'off', 'cannot delegate. Turn delegation off'],
    [setup.approval === 'yolo', 'cannot be yolo. Make it gated'],
    [setup.writableRoots?.length, 'has no writable folders. Leave them out'],
  ]
  const [, conflict] = conflicts.find(([found]) => found) ?? []
  if (conflict)
    throw new Refusal('invalid', `A sweep only reads, so it ${conflict}, or choose another tier.`)
}

function checkItems({ items, delegation }: PeerConfig): void {
  for (const item of items) {
    if (items.find(({ name }) => name === item.name) !== item)
      throw new Refusal('invalid', `The library item ${item.name} is given twice.`)
    if (item.kind === 'subagent' && delegation === 'off')
      throw new Refusal('invalid', `${item.name} is a subagent, and this peer does not delegate.`)
  }
}

function checkPresence({ presence, mailNotice }: PeerConfig, { id, kind }: Runtime): void {
  if (presence === 'ephemeral' && kind !== 'agent') {
    throw new Refusal('invalid', `A ${id} peer has no sessions, so it cannot be ephemeral.`)
  }
  if (mailNotice && kind !== 'program') {
    throw new Refusal('invalid', `A ${id} peer is handed its mail, and needs no notice of it.`)
  }
}

export function checkFailover({ runtime, failover, globalInstructions }: PeerConfig): void {
  if (failover === null) return
  const agents = adapters.flatMap(({ runtime: { id, kind } }) => (kind === 'agent' ? id : []))
  if (!agents.includes(runtime)) {
    throw new Refusal('invalid', `A ${runtime} peer has no model, so it cannot fail over.`)
  }
  const others = agents.filter((id) => id !== runtime)
  if (others.includes(failover)) {
    if (!globalInstructions) checkLeavesOutGlobals(adapterFor(failover).runtime)
    return
  }
  throw new Refusal(
    'invalid',
    `A ${runtime} peer cannot fail over to "${failover}". Choose one of: ${others.join(', ')}.`,
  )
}
