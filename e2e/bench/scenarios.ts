import { approval } from './agents/approval'
import { agentMemory } from './agents/memory'
import { agentTurn } from './agents/turn'
import { wake } from './agents/wake'
import { busyCpu, idleCpu } from './fleet/cpu'
import { echo } from './fleet/echo'
import { launch } from './fleet/launch'
import { remoteEcho } from './fleet/remote-echo'
import { switching } from './fleet/switch'
import { peers } from './scale/peers'
import { soak } from './scale/soak'
import { views } from './scale/views'
import type { Scenario } from './scenario'

/** What a run with no names measures. */
export const TARGETS: Scenario[] = [
  echo,
  remoteEcho,
  idleCpu,
  busyCpu,
  launch,
  switching,
  // These run the real Claude Code.
  wake,
  agentMemory,
  agentTurn,
  approval,
]

/** How cost grows with size and time. It takes long, so it is asked for. */
export const GROWTH: Scenario[] = [peers, views, soak]
