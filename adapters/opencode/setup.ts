import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { PeerConfig } from '#shared/peer'
import type { LaunchFacts } from '../contract'
import { subagentsOf } from '../subagents'

const READ_ONLY = ['edit', 'bash', 'task']
const TEXTS = ['description', 'prompt'] as const

export function deniedTo({ tier, delegation }: PeerConfig): string[] {
  return tier === 'sweep' ? READ_ONLY : delegation === 'off' ? ['task'] : []
}

const textFile = (dir: string, name: string, text: string): string =>
  join(dir, `agent-${name}.${text}`)

/** The texts are in files, since OpenCode would expand `{env:…}` and `{file:…}` in its config. */
export function agentsOf({ config, dir }: LaunchFacts): Record<string, object> {
  const agents = subagentsOf(config).map(({ name, model, readOnly }) => [
    name,
    {
      mode: 'subagent',
      ...Object.fromEntries(TEXTS.map((text) => [text, `{file:${textFile(dir, name, text)}}`])),
      ...(model && { model }),
      ...(readOnly && { permission: Object.fromEntries(READ_ONLY.map((key) => [key, 'deny'])) }),
    },
  ])
  return Object.fromEntries(agents)
}

export async function writeAgents({ config, dir }: LaunchFacts): Promise<void> {
  for (const agent of subagentsOf(config))
    for (const text of TEXTS) await writeFile(textFile(dir, agent.name, text), agent[text])
}
