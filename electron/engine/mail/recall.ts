import type { PeerRecord } from '../fleet/record'
import type { Entry } from './entry'

/**
 * An agent gives its receipt before it has written its record: by a tenth of a second, and by much
 * more on a busy machine. A later exit cannot have cost the message.
 */
export const UNRECORDED_MS = 15_000

/**
 * Whether a message with a receipt may have gone down with the launch that gave it. One that is
 * in another conversation by now was left behind on purpose, as by a fresh start or a failover.
 */
export function mayBeLost(
  { doubt, launch, sentAt, deliveredAt }: Entry,
  peer: Pick<PeerRecord, 'conversation' | 'lastExit'>,
  currentLaunch: string,
): boolean {
  const { conversation, lastExit } = peer
  if (!doubt || !lastExit || deliveredAt === null || launch === currentLaunch) return false
  if (doubt.conversation?.id !== conversation?.id) return false
  // A receipt that waited for an engine is later than the exit.
  return lastExit.at >= sentAt && lastExit.at < deliveredAt + UNRECORDED_MS
}
