import type { Core } from '../core'
import { serveMail } from './handlers'
import { PostOffice } from './post-office'
import { MailStore } from './store'

export interface Mail {
  post: PostOffice
  /** The id of the guest whose credential has this digest. */
  guestWith(digest: string): string | undefined
}

export function startMail(core: Core, wake: (peer: string) => void): Mail {
  const { router, database, fleet, runs, notices } = core
  const store = new MailStore(database)
  const post = new PostOffice({ store, fleet, runs, notify: notices.add, wake })
  serveMail(router, store, post, fleet)
  return { post, guestWith: () => undefined }
}
