import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Heading, Message } from '#shared/message'
import { OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { checkFolder } from '../fleet/checks'
import { type Caller, type Hub, may } from '../server/hub'
import type { MailParts } from './assemble'

/** Each takes half a millisecond, and keystrokes get a turn between one lot and the next. */
const MARKED_AT_ONCE = 10

function partyOf(caller: Caller): string {
  if (caller.role === 'owner' || caller.role === 'device') return OWNER
  return caller.role === 'guest' ? caller.guest : caller.peer
}

export function serveMail(hub: Hub, parts: MailParts): void {
  serveMessages(hub, parts)
  serveMailboxes(hub, parts)
  serveGuests(hub, parts)
}

function serveMessages(hub: Hub, parts: MailParts): void {
  const { store, ledger, intake, archive, directory, pingPong } = parts
  const withBodies = (headings: Heading[]): Message[] => headings.map((one) => store.withBody(one))

  store.on('changed', (message) => hub.broadcast('message.changed', message))
  pingPong.on('held', () => hub.broadcast('mail.changed', {}))
  pingPong.on('released', () => hub.broadcast('mail.changed', {}))

  hub.handle('mail.send', (letter, { caller }) => {
    // The owner may attach any file of this machine.
    if (caller.role === 'device' && letter.attachments?.length)
      throw new Refusal('forbidden', 'A device cannot attach files.')
    return intake.send(partyOf(caller), letter)
  })
  hub.handle('mail.control', (order, { caller }) => intake.control(partyOf(caller), order))
  hub.handle('mail.parties', () => directory.all())
  hub.handle('mail.list', (page, { caller }) =>
    archive.latest(caller.role === 'owner' ? null : partyOf(caller), page).reverse(),
  )
  hub.handle('mail.read', ({ id, ...page }, { caller }) => {
    const party = partyOf(caller)
    if (id === undefined) return withBodies(archive.latest(party, page))
    const entry = store.find(id)
    if (entry && (may(caller, 'view') || [entry.sender, entry.recipient].includes(party)))
      return withBodies([entry])
    throw new Refusal('not-found', `There is no message ${id} that you can read.`)
  })
  hub.handle('mail.correspondences', () =>
    archive
      .correspondences((id) => directory.find(id)?.name)
      .map((one) => ({ ...one, held: pingPong.isHeld(one.sides[0].id, one.sides[1].id) })),
  )
  hub.handle('mail.between', ({ between, before, limit }) => {
    const headings = archive.between(...between, { before, limit: limit + 1 })
    return { messages: withBodies(headings.slice(0, limit)), more: headings.length > limit }
  })
  hub.handle('mail.unread', () => archive.unread())
  hub.handle('mail.batch', ({ batch }) => archive.batch(batch))
  hub.handle('mail.cancel', ({ id }) => ledger.cancel(id))
  hub.handle('mail.retry', ({ id }) => {
    const { recipient, to } = store.entry(id)
    if (directory.find(recipient)) return ledger.retry(id)
    throw new Refusal('conflict', `${to} has been removed. Send the message to someone else.`)
  })
  hub.handle('mail.release', ({ between }) => pingPong.release(...between))
}

function serveMailboxes(hub: Hub, { mailboxes, directory }: MailParts): void {
  const whose = (mailbox: string | undefined, caller: Caller): string => {
    const own = directory.sender(partyOf(caller)).id
    const named = mailbox === undefined ? own : directory.named(mailbox).id
    const host = directory.hostOf(named)
    if (host) throw new Refusal('conflict', `That mailbox is on ${host}.`)
    if (named === own || own === OWNER) return named
    throw new Refusal('forbidden', "Only the owner may open another's mailbox.")
  }
  hub.handle('mail.markRead', async ({ ids }) => {
    for (let start = 0; start < ids.length; start += MARKED_AT_ONCE) {
      if (start > 0) await nextTurn()
      mailboxes.markRead(ids.slice(start, start + MARKED_AT_ONCE))
    }
  })
  hub.handle('mailbox.peek', ({ mailbox }, { caller }) => mailboxes.peek(whose(mailbox, caller)))
  hub.handle('mailbox.claim', ({ mailbox, leaseSeconds }, { caller }) =>
    mailboxes.claim(whose(mailbox, caller), leaseSeconds),
  )
  hub.handle('mailbox.ack', ({ token }, { caller }) => mailboxes.ack(partyOf(caller), token))
}

function serveGuests(hub: Hub, { guests, directory, dispatch }: MailParts): void {
  hub.handle('guest.enroll', ({ name, description, folder }) => {
    if (directory.all().some((party) => party.kind === 'peer' && party.name === name))
      throw new Refusal('conflict', `There is already a peer named ${name}. Choose another name.`)
    if (folder) checkFolder(folder)
    const { id, token } = guests.enroll(name, description, folder)
    hub.broadcast('mail.changed', {})
    return { guest: directory.sender(id), token }
  })
  hub.handle('guest.remove', ({ id }) => {
    if (!guests.find(id)) throw new Refusal('not-found', 'That guest has been removed.')
    guests.remove(id)
    dispatch.attend(id)
    hub.broadcast('mail.changed', {})
  })
}
