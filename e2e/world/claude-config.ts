import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

export const claudeConfigDir = (home: string): string => join(home, '.claude')

const stateFile = (home: string): string => join(claudeConfigDir(home), '.claude.json')

/** Gives the variables that point Claude at the scripted model and keep it off the network. */
export function seedClaude(home: string, modelUrl: string): Record<string, string> {
  mkdirSync(claudeConfigDir(home))
  // Onboarding calls Anthropic's servers whatever the base URL is.
  writeFileSync(stateFile(home), JSON.stringify({ hasCompletedOnboarding: true }))
  return {
    CLAUDE_CONFIG_DIR: claudeConfigDir(home),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_AUTH_TOKEN: 'scripted-model-needs-no-key',
  }
}

/** Added to those, they make Claude a subscriber, the only kind that is told when a limit ends. */
export function claudeSubscription(modelUrl: string): Record<string, string> {
  return {
    ANTHROPIC_AUTH_TOKEN: '',
    CLAUDE_CODE_OAUTH_TOKEN: 'scripted-model-needs-no-login',
    // Whatever it asks about the account goes to the scripted model too, which refuses it.
    HTTPS_PROXY: modelUrl,
    NO_PROXY: '127.0.0.1',
  }
}

/** As if the user had once said yes to Claude's question about this folder. */
export function trustFolder(home: string, folder: string): void {
  const state: { projects?: object } = JSON.parse(readFileSync(stateFile(home), 'utf8'))
  state.projects = { ...state.projects, [folder]: { hasTrustDialogAccepted: true } }
  writeFileSync(stateFile(home), JSON.stringify(state))
}
