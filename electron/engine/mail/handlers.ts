import type { Fleet } from '../fleet/fleet'
import type { Caller, Router } from '../server/router'
import type { PostOffice } from './post-office'
import type { MailStore } from './store'

export function serveMail(router: Router, store: MailStore, post: PostOffice, fleet: Fleet): void {
  const peerOf = (caller: Caller): string | null => (caller.role === 'peer' ? caller.peer : null)
  store.on('changed', (message) => router.broadcast('message.changed', message))
  router.handle('mail.send', ({ to, body }, { caller }) =>
    to.map((address) =>
      post.send(
        peerOf(caller),
        fleet.all().find(({ config }) => config.name === address)?.id ?? address,
        body,
      ),
    ),
  )
  router.handle('mail.list', (_, { caller }) => store.list(peerOf(caller) ?? undefined))
}
