import { adapters } from '#adapters/registry'
import { sha256 } from '#adapters/sha256'
import {
  type ImportChoice,
  type ImportEntry,
  type ImportPlan,
  launchEnvWaits,
} from '#shared/iapeer'
import { DEFAULT_CONFIG, PeerConfig } from '#shared/peer'
import { messageOf, parseOrRefuse, Refusal } from '#shared/refusal'
import type { PeerRecord } from '../fleet/record'
import {
  accepting,
  type Imported,
  type LaunchEnv,
  readLaunchEnv,
  reviewOf,
  standingOf,
} from './acceptance'
import { nameIn, readMember, readRegistry } from './registry'

type Step =
  | { outcome: 'create'; name: string; peer: Imported; file: LaunchEnv; notes: string[] }
  | { outcome: 'exists'; name: string; peer: Imported; file: LaunchEnv; id: string }
  | { outcome: 'skip'; name: string; reason: string }

/** One reading of iapeer's files. What is shown and what is done both come from it alone. */
interface Survey {
  registry: string
  steps: Step[]
}

export function survey(globalDir: string, fleet: PeerRecord[], guests: string[] = []): Survey {
  const { path, entries } = readRegistry(globalDir)
  const steps: Step[] = []
  for (const [index, entry] of entries.entries()) {
    const name = nameIn(entry) ?? `Entry ${index + 1}`
    try {
      if (steps.some((step) => step.name === name && step.outcome !== 'skip'))
        throw new Refusal('conflict', 'The registry lists this name twice.')
      steps.push(stepFor(name, entry, fleet, guests))
    } catch (error) {
      steps.push({ outcome: 'skip', name, reason: messageOf(error) })
    }
  }
  return { registry: path, steps }
}

function stepFor(name: string, entry: unknown, fleet: PeerRecord[], guests: string[]): Step {
  const earlier = fleet.find(({ imported }) => imported?.name === name)
  if (earlier?.imported) {
    const { id, config, env, imported } = earlier
    const file = readLaunchEnv(config)
    return { outcome: 'exists', name, id, peer: { config, env, imported }, file }
  }
  const { notes, ...member } = readMember(entry)
  if (!adapters.some(({ runtime }) => runtime.kind === 'agent' && runtime.id === member.runtime))
    throw new Refusal('invalid', `Muster has no adapter for its runtime, ${member.runtime}.`)
  if (fleet.some(({ config }) => config.name === name))
    throw new Refusal('conflict', 'Another peer has this name. Rename that one first.')
  if (guests.includes(name))
    throw new Refusal('conflict', 'A guest has this name. Remove that one first.')
  const config = parseOrRefuse(PeerConfig, { ...DEFAULT_CONFIG, ...member })
  const peer = { config, env: {}, imported: { name, accepted: null } }
  return { outcome: 'create', name, peer, file: readLaunchEnv(config), notes }
}

export function planOf({ registry, steps }: Survey, reveal: boolean): ImportPlan {
  const shown = (plainly: boolean): ImportEntry[] => steps.map((step) => entryOf(step, plainly))
  // Each file's digest is in its review, so this covers the masked values too.
  const revision = sha256(JSON.stringify(shown(false)))
  return { registry, revision, entries: shown(reveal) }
}

function entryOf(step: Step, reveal: boolean): ImportEntry {
  if (step.outcome === 'skip') return step
  const { name, peer, file } = step
  const { runtime, cwd, description, approval } = peer.config
  const launchEnv = waits(step) ? reviewOf(peer, file, reveal) : null
  return step.outcome === 'exists'
    ? { outcome: 'exists', name, peer: step.id, approval, launchEnv }
    : { outcome: 'create', name, runtime, cwd, description, notes: step.notes, launchEnv }
}

/** A change to accepted content has its own review, so that repeating an import never accepts one. */
function waits({ peer, file }: { peer: Imported; file: LaunchEnv }): boolean {
  return !peer.imported.accepted && launchEnvWaits({ launchEnv: standingOf(peer, file) })
}

/** The peers to store, with an id where one is there already. One bad choice refuses them all. */
export function outcomeOf(
  { steps }: Survey,
  choices: ImportChoice[],
): { id: string | null; peer: Imported }[] {
  const unknown = choices.find(({ name }) => !steps.some((step) => step.name === name))
  if (unknown) throw new Refusal('not-found', `The registry has no peer named ${unknown.name}.`)
  return steps.flatMap((step) => {
    const choice = choices.find(({ name }) => name === step.name)
    if (!choice || step.outcome === 'skip') return []
    const peer = choice.acceptEnv && waits(step) ? accepting(step.peer, step.file) : step.peer
    if (step.outcome === 'create') {
      const config: PeerConfig = { ...peer.config, approval: choice.yolo ? 'yolo' : 'gated' }
      return { id: null, peer: { ...peer, config } }
    }
    if (choice.yolo && peer.config.approval !== 'yolo') {
      throw new Refusal(
        'conflict',
        `${step.name} is imported already, and gated. Change that in the window, or remove it and import it again.`,
      )
    }
    return { id: step.id, peer }
  })
}
