import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { Mail } from '../mail/start'
import type { Relay } from '../relay/relay'
import type { Rulebook } from '../rules/rulebook'
import type { Connection } from '../server/hub'
import type { Membership } from './membership'

interface MemberParts extends Pick<Mail, 'post' | 'outbox' | 'guests'> {
  membership: Membership
  rulebook: Rulebook
  relay: Relay
}

/** A machine's own side of being one of several: what the console asks of it, and what it announces. */
export function serveMembership({ hub, fleet }: Core, parts: MemberParts): void {
  const { membership, post, outbox, guests, rulebook, relay } = parts
  // Peers change many times a second, and their cards hardly ever.
  const seen = new Map<string, object | undefined>()
  const noteCards = (): void => membership.noteCards(post.cards())
  const notePeer = (peer: string): void => {
    const config = fleet.find(peer)?.config
    if (seen.get(peer) === config) return
    if (config) seen.set(peer, config)
    else seen.delete(peer)
    if (membership.self !== null) noteCards()
  }
  fleet.on('changed', notePeer).on('removed', notePeer)
  guests.on('changed', noteCards)
  noteCards()
  membership.on('own', () => hub.broadcast('member.changed', {}))
  membership.on('changed', () => {
    noteCards()
    hub.broadcast('mail.changed', {})
  })
  outbox.on('due', (to) => hub.broadcast('outbox.due', { to }))

  let link: Connection | undefined
  hub.handle('member.join', ({ name, fleet: id, boot }, connection) => {
    membership.join(name, id, boot)
    link = connection
  })
  hub.handle('member.leave', (_, connection) => {
    if (!membership.isHost) throw new Refusal('conflict', "This machine is no console's host.")
    if (link && link !== connection && !link.gone.aborted)
      throw new Refusal(
        'conflict',
        `Its console is connected. Run there: muster host rm ${membership.self}`,
      )
    relay.join(null)
    rulebook.adoptShared([])
    membership.leave()
  })
  hub.handle('member.roll', () => membership.own)
  hub.handle('member.adopt', ({ roll }) => membership.adopt(roll))
  hub.handle('member.rules', ({ rules }) => rulebook.adoptShared(rules))
  hub.handle('outbox.peek', ({ to, anew }) => outbox.peek(to, anew))
  hub.handle('outbox.ack', ({ to, stub }) => outbox.ack(to, stub))
  hub.handle('outbox.accept', ({ from, parcel }) => outbox.accept(from, parcel))
}
