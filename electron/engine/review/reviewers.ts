import type { Adapter, HeadlessReviewer, Program } from '#adapters/contract'
import { adapterFor, adapters } from '#adapters/registry'
import type { ReviewSetup } from '#shared/peer'
import { bindingsFor } from '#shared/preset'
import type { ReviewerEntry } from '#shared/review'
import type { Settings } from '#shared/settings'
import { type Binding, type Tier, UNBOUND } from '#shared/tier'
import type { LoginEnvironment } from '../environment/login'
import { outputOf } from '../environment/programs'
import type { PeerRecord } from '../fleet/record'
import type { Home } from '../home'
import { readCatalog } from '../presets/catalog'
import { inspectBinary, locateBinary } from '../runtimes/binaries'
import { programOf, readReviewers } from './registry'

const TIERS: Record<ReviewSetup['effort'], Tier> = { normal: 'helm', deep: 'frontier' }

/** A reviewer that is ready to be given a packet. */
export interface Dispatch extends Program, Binding, Pick<HeadlessReviewer, 'read'> {}

export interface Candidate {
  name: string
  family: string
  /** Throws with the reason if it cannot review now. */
  prepare(): Promise<Dispatch>
}

interface Circumstances {
  home: Home
  settings: Settings
  login: LoginEnvironment
  effort: ReviewSetup['effort']
  /** The working tree. */
  folder: string
  /** For a built-in one, in place of the tier that the effort gives. */
  binding?: Binding | undefined
}

/** The built-in ones first. */
export function candidates(circumstances: Circumstances): Candidate[] {
  const { entries } = readReviewers(circumstances.home.reviewers)
  return [
    ...adapters.flatMap((adapter) => builtIn(adapter, circumstances) ?? []),
    ...[...entries].map(([name, entry]) => registered(name, entry, circumstances)),
  ]
}

/**
 * Null where neither the runtime nor the model's name tells, and while the peer is failed over,
 * since either of two families may then have written the change.
 */
export function familyOf({ config: { runtime, model }, setback }: PeerRecord): string | null {
  if (setback.failedOver) return null
  const byModel = adapters.find(({ reviewer }) => model && reviewer?.models.test(model))
  return (byModel ?? adapterFor(runtime)).reviewer?.family ?? null
}

function builtIn(adapter: Adapter, circumstances: Circumstances): Candidate | null {
  const { runtime, binary, reviewer } = adapter
  const { home, settings, login, effort, folder } = circumstances
  if (!binary || !reviewer) return null
  const locate = (): string => {
    try {
      return locateBinary(binary, settings.binaries[runtime.id], login)
    } catch {
      throw new Error(`${runtime.label} is not found`)
    }
  }
  return {
    name: runtime.id,
    family: reviewer.family,
    async prepare() {
      const path = locate()
      if ((await inspectBinary(binary, path, login.env)).loggedIn === false)
        throw new Error(`${runtime.label} is not logged in`)
      const binding =
        circumstances.binding ??
        bindingsFor(readCatalog(home.presets), runtime)[TIERS[effort]] ??
        UNBOUND
      const { argv, env } = await reviewer.command({ ...binding, folder }, (...args) =>
        outputOf(path, args, login.env),
      )
      return { ...binding, argv: [path, ...argv], env, read: reviewer.read }
    },
  }
}

function registered(name: string, entry: ReviewerEntry, circumstances: Circumstances): Candidate {
  const { family, command, model } = entry
  const { login, folder } = circumstances
  const effort = entry.effort?.[circumstances.effort] ?? null
  const values: Record<string, string | null> = { model, effort, folder }
  const filled = (argument: string): string =>
    argument.replace(/\{(model|effort|folder)\}/g, (_, field: string) => values[field] ?? '')
  return {
    name,
    family,
    prepare: async () => ({
      model,
      effort,
      env: {},
      argv: [programOf(entry, login.env), ...command.slice(1).map(filled)],
      read: ({ stdout }) => ({ findings: stdout }),
    }),
  }
}
