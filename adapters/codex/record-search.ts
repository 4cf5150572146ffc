import { setImmediate as yieldThread } from 'node:timers/promises'
import { messagesIn } from '../envelope'
import { readJsonLines } from '../json-lines'
import { rolloutsSince } from './rollout-files'
import { Line } from './rollout-lines'

/** A rollout is searched on the thread that carries pane bytes, so a little at a time. */
const SEARCH_BYTES = 256 * 1024

/** Whether a thread took this message, even if it was rewound since. Null if it has no rollout. */
export async function isOnRecord(
  home: string,
  thread: string,
  id: string,
): Promise<boolean | null> {
  const rollouts = rolloutsSince(home, thread).filter((rollout) => rollout.thread === thread)
  for (const { path } of rollouts.toReversed()) {
    for (let offset = 0; ; await yieldThread()) {
      const lines = readJsonLines(path, offset, SEARCH_BYTES)
      if (lines?.records.some(({ value }) => takenIn(value).includes(id))) return true
      if (!lines?.more) break
      offset = lines.end
    }
  }
  return rollouts.length > 0 ? false : null
}

function takenIn(value: unknown): (string | null | undefined)[] {
  const line = Line.safeParse(value).data
  if (line?.type !== 'event_msg' && line?.type !== 'response_item') return []
  const step = line.payload.type === 'item_completed' ? line.payload.item : line.payload
  if ('client_id' in step) return [step.client_id]
  // The model's copy is written first, so a server that was killed may have left no other.
  const [prompt = ''] = step.type === 'message' ? step.content : []
  return prompt.startsWith('<iap ') ? messagesIn(prompt).map((message) => message.id) : []
}
