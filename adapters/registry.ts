import type { Intelligence } from '#shared/message'
import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Runtime } from '#shared/runtime'
import { claude } from './claude/adapter'
import { codex } from './codex/adapter'
import { command } from './command/adapter'
import type { Adapter } from './contract'
import { opencode } from './opencode/adapter'
import { notifier } from './routers/notifier'
import { telegram } from './routers/telegram'
import { voicetalk } from './routers/voicetalk'
import { web } from './routers/web'

export const adapters: readonly Adapter[] = [
  claude,
  codex,
  opencode,
  command,
  web,
  telegram,
  notifier,
  voicetalk,
]

export function adapterFor(runtime: string): Adapter {
  const adapter = adapters.find((candidate) => candidate.runtime.id === runtime)
  if (adapter) return adapter
  const known = adapters.map((candidate) => candidate.runtime.id).join(', ')
  throw new Refusal('invalid', `There is no runtime "${runtime}". Choose one of: ${known}.`)
}

export function kindOf({ runtime }: Pick<PeerConfig, 'runtime'>): Runtime['kind'] {
  return adapterFor(runtime).runtime.kind
}

export function isAgent(config: Pick<PeerConfig, 'runtime'>): boolean {
  return kindOf(config) === 'agent'
}

/** What is behind a peer, in the words of the envelope. */
export function intelligenceOf(config: PeerConfig): Intelligence {
  return isAgent(config) ? 'artificial' : (config.nature ?? 'absent')
}
