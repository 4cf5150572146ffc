import { z } from 'zod'
import { type PeerConfig, PeerId } from './peer'
import type { Runtime } from './runtime'
import { WorktreePlan } from './worktree'

/** What a start would run. Secrets are masked, and what only a start can make is in angle brackets. */
export const Preflight = z.object({
  /** The id that the paths are made with. Give it to `peer.add`. */
  id: PeerId,
  argv: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  cwd: z.string(),
  /** The variables that do not come from the login shell as they are. */
  added: z.array(z.string()),
  /** Programs that run beside the pane's, with the same environment. */
  services: z.array(z.object({ name: z.string(), argv: z.array(z.string()) })),
  warnings: z.array(z.string()),
  worktree: WorktreePlan.nullable(),
})
export type Preflight = z.infer<typeof Preflight>

const DELEGATIONS: Record<PeerConfig['delegation'], string> = {
  tiers: 'the tiers, as subagents',
  native: 'its own subagents',
  off: 'none',
}

const PROMPTS: Record<PeerConfig['promptMode'], string> = {
  append: 'its own, and the composed one',
  replace: 'the composed one only',
  none: 'its own only',
}

/** The set-up in words, for the dialog and the command line alike. */
export function describeSetup(config: PeerConfig, runtime: Runtime): [string, string][] {
  const { tier, model, effort, approval, review, items } = config
  if (runtime.kind !== 'agent') return [['Runtime', runtime.label]]
  const bound = [model ?? 'its default', effort && `${effort} effort`].filter(Boolean).join(', ')
  const acting = approval === 'yolo' ? 'never asks (yolo)' : 'asks you (gated)'
  const named = (kind: string): string =>
    items.flatMap((item) => (item.kind === kind ? item.name : [])).join(', ')
  const rows: [string, string][] = [
    ['Runtime', runtime.label],
    ['Model', tier ? `${bound} (${tier})` : bound],
    ['Acting', tier === 'sweep' ? 'read-only' : acting],
    ['Delegation', DELEGATIONS[config.delegation]],
    ['Review', review ? `${review.effort}, by the ${review.family} family` : 'none'],
    ['Prompt', PROMPTS[config.promptMode]],
    ['Global files', config.globalInstructions ? 'loaded' : 'left out'],
    ['Hooks', named('hook')],
    ['Subagents', named('subagent')],
  ]
  return rows.filter(([, value]) => value !== '')
}

/** These can answer a request in the owner's place. */
const DECIDING_EVENTS = ['PreToolUse', 'PermissionRequest']

/** What will not work as the owner may expect, though the peer can start. */
export function warningsAbout(
  { items, approval }: Pick<PeerConfig, 'items' | 'approval'>,
  { label, hookEvents }: Runtime,
): string[] {
  return items.flatMap((item) => {
    if (item.kind !== 'hook') return []
    const { name, event } = item
    if (!hookEvents.includes(event))
      return `${label} has no ${event} event, so the hook ${name} does not run there.`
    return approval === 'gated' && DECIDING_EVENTS.includes(event)
      ? `The hook ${name} can allow a tool call without asking you.`
      : []
  })
}
