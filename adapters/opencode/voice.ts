import { Message, SessionInfo } from './api'
import { type Channel, nullIfMissing } from './channel'

/** The agent and model that a prompt is for. OpenCode fills in its defaults for what is absent. */
export interface Voice {
  agent?: string
  model?: { providerID: string; modelID: string }
  variant?: string
}

/** A message goes on as the session last did, so it never takes a peer out of plan mode. */
export async function voiceOf(
  channel: Channel,
  session: string,
  override: string | null,
): Promise<Voice> {
  const { model, ...info } = await channel.get(`/session/${session}`, SessionInfo)
  // An approved plan changes the agent of the messages, and not that of the session.
  const last = (await tailOf(channel, session)).at(-1)
  const agent = (last?.info.summary !== true && last?.info.agent) || info.agent
  if (override) {
    const [providerID = '', ...name] = override.split('/')
    return { agent, model: { providerID, modelID: name.join('/') } }
  }
  if (!model) return { agent }
  const variant = model.variant === 'default' ? undefined : model.variant
  return { agent, model: { providerID: model.providerID, modelID: model.id }, variant }
}

/** A session's last two messages, oldest first. One that has been deleted has none. */
export async function tailOf(channel: Channel, session: string): Promise<Message[]> {
  const path = `/session/${session}/message?limit=2`
  return (await channel.get(path, Message.array()).catch(nullIfMissing)) ?? []
}
