import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { chore } from './chore'
import type { Station } from './station'

/** A router that dies with a message in hand holds up its line for this long. */
const LEASE_SECONDS = 120

/**
 * Hands each message to `take`, in order, and acks it afterwards. So `take` can get one twice.
 * One that it answers with false is not acked, and is offered again. While `open` is false they
 * wait. Gives the way to make it look again.
 */
export function followMailbox(
  station: Station,
  take: (message: Message, engine: Client) => Promise<boolean>,
  open = (): boolean => true,
): () => void {
  let held: { message: Message; token: string } | null = null
  let claimedAt = 0
  const look = chore('pass on mail', async () => {
    while (open()) {
      const engine = await station.untilConnected()
      // Past its lease, the message may have failed or been cancelled.
      if (Date.now() - claimedAt >= LEASE_SECONDS * 1000) held = null
      if (!held) claimedAt = Date.now()
      held ??= await engine.call('mailbox.claim', { leaseSeconds: LEASE_SECONDS })
      if (!held || !(await take(held.message, engine))) return
      const { token } = held
      held = null
      await (await station.untilConnected()).call('mailbox.ack', { token })
    }
  })
  station.on('shift', ({ engine }) =>
    engine.on('message.changed', ({ status, recipient }) => {
      if (status !== 'delivering' && recipient !== OWNER) look()
    }),
  )
  station.on('ready', look)
  return look
}
