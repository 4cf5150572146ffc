import { agentScenarios } from './agents'
import { busyCpu, idleCpu } from './fleet/cpu'
import { echo } from './fleet/echo'
import { launch } from './fleet/launch'
import { remoteEcho } from './fleet/remote-echo'
import { switching } from './fleet/switch'
import { scaleScenarios } from './scale'
import type { Scenario } from './scenario'

/** What a run with no names measures. */
export const TARGETS: Scenario[] = [
  echo,
  remoteEcho,
  idleCpu,
  busyCpu,
  launch,
  switching,
  ...agentScenarios,
]

/** How cost grows with size and time. It takes long, so it is asked for. */
export const GROWTH: Scenario[] = scaleScenarios
