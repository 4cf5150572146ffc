import { z } from 'zod'
import { type Peer, PeerConfig, PeerId } from './peer'

/** The settings that a `launch.env` can give. No other can come from a peer's folder. */
export const LaunchSettings = PeerConfig.pick({
  model: true,
  effort: true,
  disallowedTools: true,
  args: true,
})
export type LaunchSettings = z.infer<typeof LaunchSettings>

/** One thing that a `launch.env` sets, or once did. A value is null where it is not set. */
export const LaunchItem = z.object({
  kind: z.enum(['setting', 'variable']),
  name: z.string(),
  change: z.enum(['added', 'changed', 'removed', 'kept']),
  before: z.string().nullable(),
  after: z.string().nullable(),
})
export type LaunchItem = z.infer<typeof LaunchItem>

/** What accepting a `launch.env` would do to its peer. */
export const LaunchEnvReview = z.object({
  path: z.string(),
  /** Of its decoded text, and what an acceptance names. Null if the file cannot be used. */
  digest: z.string().nullable(),
  problem: z.string().nullable(),
  items: z.array(LaunchItem),
  /** Some values are masked, since they may be secrets. */
  masked: z.boolean(),
  /** What is left out and why, and what will not do what it seems to. */
  notes: z.array(z.string()),
})
export type LaunchEnvReview = z.infer<typeof LaunchEnvReview>

export const ImportEntry = z.discriminatedUnion('outcome', [
  z.object({
    outcome: z.literal('create'),
    name: z.string(),
    runtime: z.string(),
    cwd: z.string(),
    description: z.string(),
    notes: z.array(z.string()),
    launchEnv: LaunchEnvReview.nullable(),
  }),
  z.object({
    outcome: z.literal('exists'),
    name: z.string(),
    peer: PeerId,
    approval: PeerConfig.shape.approval,
    /** Only one that has never been accepted. */
    launchEnv: LaunchEnvReview.nullable(),
  }),
  z.object({ outcome: z.literal('skip'), name: z.string(), reason: z.string() }),
])
export type ImportEntry = z.infer<typeof ImportEntry>

export const ImportPlan = z.object({
  registry: z.string(),
  /** Changes with anything that the plan shows, masked or not. */
  revision: z.string(),
  entries: z.array(ImportEntry),
})
export type ImportPlan = z.infer<typeof ImportPlan>

export const ImportChoice = z.object({
  name: z.string(),
  yolo: z.boolean(),
  acceptEnv: z.boolean(),
})
export type ImportChoice = z.infer<typeof ImportChoice>

const WAITING = {
  new: 'launch.env is not accepted',
  changed: 'launch.env has changed',
  unreadable: 'launch.env cannot be read',
}

/** Why the owner should look at the peer's `launch.env`, or null if there is no need. */
export function launchEnvNotice({ launchEnv }: Pick<Peer, 'launchEnv'>): string | null {
  return launchEnv === null || launchEnv === 'accepted' ? null : WAITING[launchEnv]
}

export function launchEnvWaits(peer: Pick<Peer, 'launchEnv'>): boolean {
  return launchEnvNotice(peer) !== null
}
