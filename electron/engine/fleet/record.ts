import { isDeepStrictEqual } from 'node:util'
import { z } from 'zod'
import { sha256 } from '#adapters/sha256'
import { LaunchSettings } from '#shared/iapeer'
import {
  DEFAULT_CONFIG,
  Exit,
  LOCAL_HOST,
  type Peer,
  PeerConfig,
  PeerId,
  PeerStatus,
  RuntimeSettings,
} from '#shared/peer'
import { NO_VITALS, Vitals } from '../lifecycle/vitals'
import { Setback } from '../limits/setback'

/** A peer as it is stored. A new field needs a default, or a migration. */
export const PeerRecord = z.object({
  id: PeerId,
  // Defaults are not on `PeerConfig` itself, where they would apply at every partial update.
  config: z
    .looseObject({})
    .transform((stored): unknown => ({ ...DEFAULT_CONFIG, ...stored }))
    .pipe(PeerConfig),
  env: z.record(z.string(), z.string()),
  /** Set on a peer from iapeer. */
  imported: z
    .object({
      /** In iapeer's registry, whatever it is called here. */
      name: z.string(),
      /** The `launch.env` that the owner last accepted, and what in `config` and `env` it set. */
      accepted: z
        .object({
          digest: z.string(),
          settings: z.array(LaunchSettings.keyof()),
          variables: z.array(z.string()),
        })
        .nullable(),
    })
    .nullable()
    .default(null),
  seat: z.string().nullable().default(null),
  status: PeerStatus,
  since: z.number(),
  conversation: z
    .object({ id: z.string(), used: z.boolean(), transcript: z.string().nullable() })
    .nullable(),
  /** Set from just before its tmux server starts until its processes have ended. */
  launch: z
    .object({
      id: z.string(),
      credential: z.string(),
      fingerprint: z.string(),
      leniency: z.string().nullable().default(null),
      /** The digest of its prompt's essence, once that is composed. */
      prompt: z.string().nullable().default(null),
      reloadWanted: z.boolean().default(false),
    })
    .nullable(),
  lastExit: Exit.nullable(),
  vitals: Vitals.prefault({}),
  setback: Setback.prefault({}),
  task: z.string().nullable(),
  lastMessage: z.string().nullable(),
  unread: z.number(),
  pinned: z.boolean(),
  muted: z.boolean().default(false),
  position: z.number(),
})
export type PeerRecord = z.infer<typeof PeerRecord>

/** All of a new peer but its settings. */
export function newRecord(id: string, position: number): Omit<PeerRecord, 'config'> {
  return {
    id,
    position,
    env: {},
    imported: null,
    seat: null,
    conversation: null,
    status: { state: 'asleep' },
    since: Date.now(),
    launch: null,
    lastExit: null,
    vitals: NO_VITALS,
    setback: Setback.parse({}),
    task: null,
    lastMessage: null,
    unread: 0,
    pinned: false,
    muted: false,
  }
}

/** What other features know of a peer, and work out again after a restart. */
export type PeerNotes = Pick<
  Peer,
  | 'repository'
  | 'mail'
  | 'prompt'
  | 'reloadWaitsFor'
  | 'launchEnv'
  | 'usage'
  | 'overlaps'
  | 'report'
>

export const NO_NOTES: PeerNotes = {
  repository: null,
  mail: { waiting: 0, reason: null },
  prompt: { drifted: false, problem: null },
  reloadWaitsFor: null,
  launchEnv: null,
  usage: null,
  overlaps: [],
  report: null,
}

type Configured = Pick<PeerRecord, 'config' | 'setback'>

/** The settings as the owner made them. While it is failed over, it runs on others. */
export function ownConfig({ config, setback }: Configured): PeerConfig {
  return { ...config, ...setback.failedOver?.first }
}

export function withOwnConfig({ config, setback }: Configured, own: PeerConfig): Configured {
  if (!setback.failedOver) return { config: own, setback }
  const failedOver = { ...setback.failedOver, first: RuntimeSettings.parse(own) }
  return {
    config: { ...own, ...RuntimeSettings.parse(config) },
    setback: { ...setback, failedOver },
  }
}

const LATER_SETTINGS = [
  'tier',
  'bindings',
  'delegation',
  'review',
  'globalInstructions',
  'items',
  'binary',
  'options',
] as const

/** Changes with every setting that takes effect only at launch. */
export function launchFingerprint({ config, env }: PeerRecord): string {
  const { cwd, approval, model, effort, disallowedTools, display, args, writableRoots } = config
  const settings = JSON.stringify([
    cwd,
    approval,
    model,
    effort,
    disallowedTools,
    display,
    args,
    env,
    writableRoots,
    config.promptMode,
    // Only those that are set, so that a launch from before they existed has the same one.
    ...LATER_SETTINGS.filter((key) => !isDeepStrictEqual(config[key], DEFAULT_CONFIG[key])).map(
      (key) => [key, config[key]],
    ),
  ])
  return sha256(settings)
}

export function leniencyAtStart({ approval }: PeerConfig): string | null {
  return approval === 'yolo' ? 'yolo' : null
}

export function toPeer(record: PeerRecord, notes: PeerNotes): Peer {
  const {
    config,
    env,
    conversation,
    launch,
    imported: _imported,
    vitals: _vitals,
    setback,
    ...rest
  } = record
  return {
    ...rest,
    ...config,
    ...notes,
    host: LOCAL_HOST,
    stale: false,
    limit: setback.stall?.limit ?? null,
    failedOverFrom: setback.failedOver?.first.runtime ?? null,
    ownSettings: setback.failedOver?.first ?? null,
    sessionId: conversation?.id ?? null,
    leniency: launch ? launch.leniency : leniencyAtStart(config),
    envNames: Object.keys(env),
    restartNeeded: launch !== null && launch.fingerprint !== launchFingerprint(record),
  }
}
