import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const opencodeConfigFile = (home: string): string =>
  join(home, '.config', 'opencode', 'opencode.json')

/** Points OpenCode at the scripted model, and gives the variables that keep it off the network. */
export function seedOpenCode(home: string, modelUrl: string): Record<string, string> {
  const model = {
    limit: { context: 128_000, output: 8000 },
    cost: { input: 3, output: 15, cache_read: 0.3 },
  }
  const config = {
    // OpenCode writes this into a file that lacks it.
    $schema: 'https://opencode.ai/config.json',
    model: 'scripted/one',
    small_model: 'scripted/one',
    enabled_providers: ['scripted'],
    share: 'disabled',
    provider: {
      scripted: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${modelUrl}/v1`, apiKey: 'scripted-model-needs-no-key' },
        models: { one: model, two: model },
      },
    },
  }
  const file = opencodeConfigFile(home)
  mkdirSync(join(file, '..'), { recursive: true })
  writeFileSync(file, JSON.stringify(config))
  return {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // It installs its plugin package at start. In capitals, because peers inherit no `npm_*`.
    NPM_CONFIG_OFFLINE: 'true',
  }
}
