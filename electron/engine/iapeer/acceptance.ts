import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { adapterFor } from '#adapters/registry'
import { sha256 } from '#adapters/sha256'
import { type LaunchEnvReview, type LaunchItem, LaunchSettings } from '#shared/iapeer'
import { DEFAULT_CONFIG, type Peer, type PeerConfig } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import { MAX_ENV_FILE_BYTES, parseEnvFile } from '../environment/env-file'
import { maskedVariable, maskedWords } from '../environment/masking'
import { readTextFile } from '../files/text'
import type { PeerRecord } from '../fleet/record'
import { effectOf, type LaunchEffect } from './launch-env'

const SETTING_NAMES: Record<keyof LaunchSettings, string> = {
  model: 'model',
  effort: 'effort',
  disallowedTools: 'disallowed tools',
  args: 'arguments',
}

/** The part of a peer that its `launch.env` bears on. It need not be in the fleet yet. */
export type Imported = Pick<PeerRecord, 'config' | 'env'> & {
  imported: NonNullable<PeerRecord['imported']>
}

export type LaunchEnv =
  | { path: string; digest: string; effect: LaunchEffect }
  | { path: string; digest: null; problem: string }

export function launchEnvPath({ cwd, runtime }: PeerConfig): string {
  return join(cwd, '.iapeer', 'runtimes', runtime, 'launch.env')
}

/** A missing file reads as an empty one, so that deleting it is a change like any other. */
export function readLaunchEnv(config: PeerConfig): LaunchEnv {
  const path = launchEnvPath(config)
  try {
    const text = existsSync(path) ? readTextFile(path, MAX_ENV_FILE_BYTES) : ''
    const effect = effectOf(parseEnvFile(text, path), adapterFor(config.runtime))
    return { path, digest: sha256(text), effect }
  } catch (error) {
    return { path, digest: null, problem: messageOf(error) }
  }
}

export function standingOf(
  { imported: { accepted } }: Imported,
  file: LaunchEnv,
): Peer['launchEnv'] {
  if (file.digest === null) return 'unreadable'
  if (accepted) return accepted.digest === file.digest ? 'accepted' : 'changed'
  const { settings, variables, notes } = file.effect
  return Object.keys({ ...settings, ...variables }).length + notes.length > 0 ? 'new' : null
}

/** The peer with all that the file sets, and without what only its earlier content did. */
export function accepting(peer: Imported, file: LaunchEnv): Imported {
  if (file.digest === null) throw new Refusal('invalid', file.problem)
  const { settings, variables } = file.effect
  const earlier = peer.imported.accepted
  const undone = earlier?.settings.map((key) => [key, DEFAULT_CONFIG[key]]) ?? []
  const kept = Object.entries(peer.env).filter(([name]) => !earlier?.variables.includes(name))
  const accepted = {
    digest: file.digest,
    settings: LaunchSettings.keyof().options.filter((key) => key in settings),
    variables: Object.keys(variables),
  }
  return {
    config: { ...peer.config, ...Object.fromEntries(undone), ...settings },
    env: { ...Object.fromEntries(kept), ...variables },
    imported: { ...peer.imported, accepted },
  }
}

/** Compares the peer with what `accepting` makes of it, so what is shown is what happens. */
export function reviewOf(peer: Imported, file: LaunchEnv, reveal: boolean): LaunchEnvReview {
  const { path, digest } = file
  if (file.digest === null)
    return { path, digest, problem: file.problem, items: [], masked: false, notes: [] }
  const next = accepting(peer, file)
  const both = [next, peer].flatMap(({ imported }) => imported.accepted ?? [])
  const plain = [
    ...[...new Set(both.flatMap(({ settings }) => settings))].map((key) =>
      itemOf('setting', SETTING_NAMES[key], wordsOf(peer.config[key]), wordsOf(next.config[key])),
    ),
    ...[...new Set(both.flatMap(({ variables }) => variables))].map((name) =>
      itemOf('variable', name, variableOf(peer, name), variableOf(next, name)),
    ),
  ].filter(({ before, after }) => before !== null || after !== null)
  const items = reveal ? plain : plain.map(maskedItem)
  const masked = JSON.stringify(items) !== JSON.stringify(plain)
  return { path, digest, problem: null, items, masked, notes: file.effect.notes }
}

function wordsOf(value: string | string[] | null): string | null {
  return (Array.isArray(value) ? value.join(' ') : value) || null
}

function variableOf({ env }: Imported, name: string): string | null {
  return Object.hasOwn(env, name) ? (env[name] ?? null) : null
}

function itemOf(
  kind: LaunchItem['kind'],
  name: string,
  before: string | null,
  after: string | null,
): LaunchItem {
  const differs = before === null ? 'added' : after === null ? 'removed' : 'changed'
  return { kind, name, change: before === after ? 'kept' : differs, before, after }
}

function maskedItem(item: LaunchItem): LaunchItem {
  const mask = (value: string | null): string | null =>
    value && (item.kind === 'variable' ? maskedVariable(item.name, value) : maskedWords(value))
  return { ...item, before: mask(item.before), after: mask(item.after) }
}
