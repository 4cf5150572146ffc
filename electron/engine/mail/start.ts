import type { Core } from '../core'
import type { Membership } from '../members/membership'
import { assembleMail } from './assemble'
import { flush } from './flush'
import type { Guests } from './guests'
import { serveMail } from './handlers'
import type { Outbox } from './outbox'
import type { PostOffice } from './post-office'
import { keepAttachmentsTidy } from './retention'
import { searchMail } from './search'

export interface Mail {
  post: PostOffice
  outbox: Outbox
  guests: Guests
  /** The id of the guest whose credential has this digest. */
  guestWith(digest: string): string | undefined
  /** No peer may take one of these. */
  guestNames(): string[]
}

export function startMail(core: Core, membership: Membership, wake: (peer: string) => void): Mail {
  const { home, hub, settings, notices, disk, onClose } = core
  const parts = assembleMail({
    ...core,
    wake,
    membership,
    notify: notices.add,
    eventually: disk.eventually,
    pingPongLimit: () => settings.current.pingPongLimit,
    // Commits do not wait for the disk. SQLite keeps no lock on its log, so closing it drops none.
    persist: () => flush(`${home.database}-wal`).catch(console.error),
  })
  const { post, guests, dispatch } = parts
  onClose(() => dispatch.close())
  disk.on('room', () => dispatch.resume())
  serveMail(hub, parts)
  hub.handle('mail.search', (query) => searchMail(core.reader, query))
  keepAttachmentsTidy(parts)
  return {
    post,
    guests,
    outbox: parts.outbox,
    guestWith: (digest) => guests.all().find(({ credential }) => credential === digest)?.id,
    guestNames: () => guests.all().map(({ name }) => name),
  }
}
