import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const codexConfigFile = (home: string): string => join(home, '.codex', 'config.toml')

/** Gives the variables that point Codex at the scripted model and keep it off the network. */
export function seedCodex(home: string, modelUrl: string): Record<string, string> {
  const codexHome = join(home, '.codex')
  mkdirSync(codexHome)
  writeFileSync(
    codexConfigFile(home),
    `model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_MODEL_KEY"
wire_api = "responses"

[analytics]
enabled = false

[features]
plugins = false
apps = false
api_key_model_discovery = false

# The whole scratch folder is under the temporary one, which Codex would write to unasked.
[sandbox_workspace_write]
exclude_slash_tmp = true
exclude_tmpdir_env_var = true

# Codex records this by itself on its first run.
[tui]
screen_reader_detection_done = true
`,
  )
  return { CODEX_HOME: codexHome, SCRIPTED_MODEL_KEY: 'scripted-model-needs-no-key' }
}
