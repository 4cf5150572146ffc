import { sha256 } from '#adapters/sha256'
import { chore } from '#shared/chore'
import { Parcel, Roll, stubOf } from '#shared/parcel'
import type { Outbox } from '../mail/outbox'
import type { Membership } from '../members/membership'
import type { Relay } from './relay'
import { STREAMS, SUBJECTS } from './subjects'

/** A letter that the relay lost is sent again within this time, if nothing else brings that about. */
const ASK_AGAIN_MS = 60 * 60_000

/** Only one with nothing but letters is the same thing when it is sent twice. */
function idOf({ letters, receipts, asks, jobs }: Parcel): string | undefined {
  if (receipts.length + asks.length + jobs.length > 0) return undefined
  return sha256(letters.map(({ id, attempts }) => `${id} ${attempts}`).join())
}

/** Carries mail and the registry over the relay. */
export function carryOverRelay(relay: Relay, membership: Membership, outbox: Outbox): void {
  const connected = (): boolean => relay.session !== null
  const announce = chore(async () => {
    const { own } = membership
    await relay.session?.post(SUBJECTS.roll(own.host), own)
  }, connected)

  const lanes = new Map<string, () => void>()
  const laneTo = (to: string): (() => void) =>
    chore(async () => {
      while (relay.session && outbox.isRelayed(to)) {
        const { session } = relay
        const parcel = await outbox.next(to)
        if (!parcel) return
        await session.post(SUBJECTS.mail(to, membership.own.host), parcel, idOf(parcel))
        await outbox.ack(to, stubOf(parcel))
      }
    }, connected)
  const stir = (to: string): void => {
    if (!connected() || !outbox.isRelayed(to)) return
    const lane = lanes.get(to) ?? laneTo(to)
    lanes.set(to, lane)
    lane()
  }
  const askAll = (): void => {
    for (const host of membership.others)
      if (connected() && outbox.isRelayed(host)) outbox.askAfter(host)
  }

  // What was on its way by the other road may never arrive.
  let roads = ''
  membership.on('changed', () => {
    const now = membership.others
      .map((host) => `${host} ${membership.signerOf(host)} ${outbox.isRelayed(host)}`)
      .join()
    if (now !== roads) for (const host of membership.others) outbox.askAfter(host)
    roads = now
  })
  membership.on('own', announce)
  outbox.on('due', stir)
  relay.on('session', (session) => {
    const self = membership.own.host
    announce()
    askAll()
    void session.follow([STREAMS.rolls, self], (message) => {
      const opened = relay.open(message, Roll)
      if (!opened) return
      if (opened.value.host === opened.from) membership.adopt(opened.value)
      message.ack()
    })
    void session.follow([STREAMS.mail, self], async (message) => {
      const opened = relay.open(message, Parcel)
      if (!opened) return
      await outbox.accept(opened.from, opened.value)
      message.ack()
    })
  })
  let timer: NodeJS.Timeout | undefined
  relay.on('changed', () => {
    clearInterval(timer)
    if (connected()) timer = setInterval(askAll, ASK_AGAIN_MS)
  })
}
