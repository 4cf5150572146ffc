import { Refusal } from '#shared/refusal'
import { claude } from './claude/adapter'
import { codex } from './codex/adapter'
import { command } from './command/adapter'
import type { Adapter } from './contract'
import { opencode } from './opencode/adapter'

export const adapters: readonly Adapter[] = [claude, codex, opencode, command]

export function adapterFor(runtime: string): Adapter {
  const adapter = adapters.find((candidate) => candidate.runtime.id === runtime)
  if (adapter) return adapter
  const known = adapters.map((candidate) => candidate.runtime.id).join(', ')
  throw new Refusal('invalid', `There is no runtime "${runtime}". Choose one of: ${known}.`)
}
