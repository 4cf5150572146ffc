import { z } from 'zod'
import { attempt } from '../attempt'
import { firstRecord } from '../json-lines'
import type { Channel } from './channel'
import { BARE_BASE } from './prompt'

const Located = z.object({
  thread: z.object({ id: z.string(), path: z.string().nullish(), model: z.string().nullish() }),
})
const SessionMeta = z.object({
  payload: z.object({ base_instructions: z.object({ text: z.string() }) }),
})

/**
 * Codex's own prompt, for a thread that began without it and would resume so. Null for any other.
 * Nothing asks Codex for that text, so it is read from a thread that is made for the purpose.
 */
export async function lostBase(
  channel: Channel,
  threadId: string,
  model: string | null,
): Promise<string | null> {
  // If the thread is missing, resuming it says so.
  const found = await channel.read('thread/read', { threadId }, Located).catch(() => null)
  if (!found || baseIn(found.thread.path) !== BARE_BASE) return null
  const params = { model: model ?? found.thread.model }
  const { thread } = await channel.read('thread/start', params, Located)
  try {
    // A name makes Codex write the rollout.
    await channel.call('thread/name/set', { threadId: thread.id, name: 'Muster' })
    return baseIn(thread.path)
  } finally {
    await channel.call('thread/delete', { threadId: thread.id })
  }
}

/** The base instructions that a rollout began with. Null if it cannot be read. */
function baseIn(rollout: string | null | undefined): string | null {
  if (!rollout) return null
  return attempt(() => SessionMeta.parse(firstRecord(rollout)).payload.base_instructions.text)
}
