import type { Core } from '../core'
import type { Lifecycle } from '../lifecycle/lifecycle'

export function startHistory(_core: Core, _lifecycle: Lifecycle): void {}
