import type { Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { chore } from './chore'
import type { Station } from './station'

/** A router that dies with a message in hand holds up its line for this long. */
const LEASE_SECONDS = 120

/**
 * Hands each message to `take`, in order, and acks it afterwards. So `take` can get one twice.
 * While `open` is false they wait. Gives the way to make it look again.
 */
export function followMailbox(
  station: Station,
  take: (message: Message, engine: Client) => Promise<void>,
  open = (): boolean => true,
): () => void {
  let held: { message: Message; token: string } | null = null
  const look = chore('pass on mail', async () => {
    while (open()) {
      const engine = await station.untilConnected()
      held ??= await engine.call('mailbox.claim', { leaseSeconds: LEASE_SECONDS })
      if (!held) return
      await take(held.message, engine)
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
