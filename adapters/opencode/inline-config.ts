import { type ParseError, parse } from 'jsonc-parser'
import { z } from 'zod'
import { Refusal } from '#shared/refusal'
import type { PluginOptions } from './launch-files'
import { FALLBACK } from './plugin/gating'

const Inherited = z.looseObject({
  plugin: z.array(z.unknown()).default([]),
  permission: z
    .union([z.string().transform((action) => ({ '*': action })), z.record(z.string(), z.unknown())])
    .default({}),
})

/** The launch's `OPENCODE_CONFIG_CONTENT`: whatever the user has there, and our plugin last. */
export function inlineConfig(
  inherited: string | undefined,
  plugin: string,
  options: PluginOptions,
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
  return JSON.stringify({
    ...config,
    plugin: [...config.plugin, [plugin, options]],
    permission: { ...config.permission, ...(options.gated ? FALLBACK : {}) },
  })
}
