import { messagesIn } from '../envelope'
import { searchJsonLines } from '../json-lines'
import { rolloutsSince } from './rollout-files'
import { Line } from './rollout-lines'

/** Whether a thread took this message, even if it was rewound since. Null if it has no rollout. */
export async function isOnRecord(
  home: string,
  thread: string,
  id: string,
): Promise<boolean | null> {
  const rollouts = rolloutsSince(home, thread).filter((rollout) => rollout.thread === thread)
  for (const { path } of rollouts.toReversed()) {
    const found = await searchJsonLines(path, (records) =>
      records.some(({ value }) => takenIn(value).includes(id)),
    )
    if (found) return true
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
