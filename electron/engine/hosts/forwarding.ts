import { chore } from '#shared/chore'
import { CONSOLE } from '#shared/host'
import { stubOf } from '#shared/parcel'
import { messageOf } from '#shared/refusal'
import type { Outbox } from '../mail/outbox'
import type { Membership } from '../members/membership'
import type { Hosts } from './hosts'

type End = Pick<Outbox, 'peek' | 'ack' | 'accept'>

/**
 * The console fetches from each outbox and hands to each recipient, so no host calls it. Each pair
 * of machines has a lane of its own, and one that is offline or slow holds up only its own.
 */
export function forwardMail(hosts: Hosts, membership: Membership, outbox: Outbox): void {
  const endOf = (name: string): End | null => {
    if (name === CONSOLE) return outbox
    const visit = hosts.find(name)?.link.visit
    if (!visit) return null
    return {
      peek: (to, anew) => visit.call('outbox.peek', { to, anew }),
      ack: (to, stub) => visit.call('outbox.ack', { to, stub }),
      accept: (from, parcel) => visit.call('outbox.accept', { from, parcel }),
    }
  }

  const lanes = new Map<string, (anew: boolean) => void>()
  const laneOf = (from: string, to: string): ((anew: boolean) => void) => {
    let askAnew = false
    const move = chore(
      async () => {
        for (;;) {
          const [source, target, anew] = [endOf(from), endOf(to), askAnew]
          if (!source || !target) return
          askAnew = false
          const parcel = await source.peek(to, anew)
          if (!parcel) return
          await target.accept(from, parcel)
          await source.ack(to, stubOf(parcel))
        }
      },
      (error) => {
        const connected = endOf(from) !== null && endOf(to) !== null
        if (connected)
          console.error(`Cannot forward mail from ${from} to ${to}: ${messageOf(error)}`)
        return connected && hosts.all().some(({ link }) => link.visit)
      },
    )
    return (anew) => {
      askAnew ||= anew
      move()
    }
  }
  const stir = (from: string, to: string, anew = false): void => {
    if (from === to || !endOf(from) || !endOf(to)) return
    const lane = lanes.get(`${from} ${to}`) ?? laneOf(from, to)
    lanes.set(`${from} ${to}`, lane)
    lane(anew)
  }

  const sharing = new WeakMap<object, () => void>()
  const shareAll = (): void => {
    for (const { link } of hosts.all()) sharing.get(link)?.()
  }
  membership.on('changed', shareAll).on('own', shareAll)
  outbox.on('due', (to) => stir(CONSOLE, to))

  hosts.on('added', ({ name, link }) => {
    const stillOnline = (): boolean => link.visit !== null
    let shared = new Map<string, number>()
    // The console's own roll goes first, since it says whose others count.
    const share = chore(async () => {
      for (const roll of membership.rolls()) {
        if (roll.host === name || shared.get(roll.host) === roll.stamp || !link.visit) continue
        await link.visit.call('member.adopt', { roll })
        shared.set(roll.host, roll.stamp)
      }
    }, stillOnline)
    const fetchRoll = chore(async () => {
      const roll = await link.visit?.call('member.roll', {})
      if (roll?.host === name) membership.adopt(roll)
    }, stillOnline)
    sharing.set(link, share)
    link.on('visit', (visit) => {
      visit.on('member.changed', fetchRoll)
      visit.on('outbox.due', ({ to }) => stir(name, to))
    })
    link.on('online', () => {
      shared = new Map()
      fetchRoll()
      share()
      for (const other of [CONSOLE, ...hosts.all().map((remote) => remote.name)]) {
        stir(name, other, true)
        stir(other, name, true)
      }
    })
  })
}
