import { z } from 'zod'
import { UNSAVED } from '../unsaved'
import type { Channel } from './channel'
import { LoadedThreads, ReadThread } from './protocol'

const Terminals = z.object({ data: z.array(z.unknown()) })

/** What still runs on the server. The turn of the thread `stalled` only waits out a limit. */
export async function backgroundWork(
  channel: Channel,
  stalled: string | null,
): Promise<string | null> {
  for (const threadId of (await channel.read('thread/loaded/list', {}, LoadedThreads)).data) {
    // A chore's thread may be gone already.
    const found = await channel.read('thread/read', { threadId }, ReadThread).catch(() => null)
    if (!found || found.thread.ephemeral) continue
    if (found.thread.status.type === 'active' && threadId !== stalled) {
      return found.thread.parentThreadId ? UNSAVED.subagent : 'a turn in another conversation'
    }
    const terminals = await channel.read('thread/backgroundTerminals/list', { threadId }, Terminals)
    if (terminals.data.length > 0) return UNSAVED.command
  }
  return null
}
