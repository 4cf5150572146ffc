import type { SessionInfo } from './api'

/** The agent and model that a prompt is for. OpenCode fills in its defaults for what is absent. */
export interface Voice {
  agent?: string
  model?: { providerID: string; modelID: string }
  variant?: string
}

/** A message goes on as the session last did, so it never takes a peer out of plan mode. */
export function voiceOf({ agent, model }: SessionInfo, override: string | null): Voice {
  if (override) {
    const [providerID = '', ...name] = override.split('/')
    return { agent, model: { providerID, modelID: name.join('/') } }
  }
  if (!model) return { agent }
  const variant = model.variant === 'default' ? undefined : model.variant
  return { agent, model: { providerID: model.providerID, modelID: model.id }, variant }
}
