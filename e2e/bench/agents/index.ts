import type { Scenario } from '../scenario'
import { approval } from './approval'
import { agentMemory } from './memory'
import { agentTurn } from './turn'
import { wake } from './wake'

/** The rows that run the real Claude Code. */
export const agentScenarios: Scenario[] = [wake, agentMemory, agentTurn, approval]
