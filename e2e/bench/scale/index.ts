import type { Scenario } from '../scenario'
import { peers } from './peers'
import { soak } from './soak'
import { views } from './views'

export const scaleScenarios: Scenario[] = [peers, views, soak]
