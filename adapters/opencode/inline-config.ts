import { type ParseError, parse } from 'jsonc-parser'
import { z } from 'zod'
import type { PeerConfig } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { PluginOptions } from './launch-files'
import { FALLBACK } from './plugin/gating'

const Inherited = z.looseObject({
  plugin: z.array(z.unknown()).default([]),
  instructions: z.array(z.string()).default([]),
  agent: z.record(z.string(), z.looseObject({})).default({}),
  mcp: z.record(z.string(), z.unknown()).default({}),
  permission: z
    .union([z.string().transform((action) => ({ '*': action })), z.record(z.string(), z.unknown())])
    .default({}),
})

/** The built-in agents that the pane offers. Any other has a prompt of the user's, or a chore. */
const BUILT_IN_AGENTS = ['build', 'plan']

/**
 * Takes the place of OpenCode's own prompt. The peer's is an instruction file in both modes, since
 * only those reach every agent, and with no trimming or substitution.
 */
const BARE_PROMPT = 'Follow the instruction files below.'

/** The launch's `OPENCODE_CONFIG_CONTENT`: whatever the user has there, and then what Muster adds. */
export function inlineConfig(
  inherited: string | undefined,
  plugin: string,
  options: PluginOptions,
  prompt: { file: string; mode: PeerConfig['promptMode'] },
  mailCommand: string[],
  subagents: Record<string, object> = {},
): string {
  const errors: ParseError[] = []
  const text = inherited?.trim() || '{}'
  const config = Inherited.safeParse(parse(text, errors, { allowTrailingComma: true })).data
  if (!config || errors.length > 0) {
    throw new Refusal(
      'invalid',
      'OPENCODE_CONFIG_CONTENT is not an OpenCode config in JSON. Correct it, or unset it.',
    )
  }
  for (const name of prompt.mode === 'replace' ? BUILT_IN_AGENTS : []) {
    config.agent[name] = { ...config.agent[name], prompt: BARE_PROMPT }
  }
  // For a launch in which the plugin does not load. As wildcards, they follow the user's own keys.
  const denials = options.denied.map((key) => [`?${key.slice(1)}`, 'deny'])
  return JSON.stringify({
    ...config,
    agent: { ...config.agent, ...subagents },
    instructions: [...config.instructions, ...(prompt.mode === 'none' ? [] : [prompt.file])],
    mcp: {
      ...config.mcp,
      [options.mailServer]: { type: 'local', command: mailCommand, enabled: true },
    },
    plugin: [...config.plugin, [plugin, options]],
    permission: {
      ...config.permission,
      ...(options.gated ? FALLBACK : {}),
      ...Object.fromEntries(denials),
    },
  })
}
