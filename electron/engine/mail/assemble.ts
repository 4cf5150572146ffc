import type { Fleet } from '../fleet/fleet'
import type { Home } from '../home'
import type { Runs } from '../lifecycle/runs'
import type { Membership } from '../members/membership'
import type { Database } from '../store/database'
import type { Eventually } from '../store/disk'
import { Archive } from './archive'
import { Attachments } from './attachments'
import { Directory } from './directory'
import { Dispatch } from './dispatch'
import { Guests } from './guests'
import { Intake } from './intake'
import { Ledger } from './ledger'
import { Mailboxes } from './mailboxes'
import { Outbox } from './outbox'
import { PingPong } from './ping-pong'
import { PostOffice } from './post-office'
import { MailStore } from './store'

interface MailGround {
  home: Home
  database: Database
  fleet: Fleet
  runs: Runs
  membership: Membership
  pingPongLimit(): number
  eventually: Eventually
  persist(): Promise<void>
  wake(peer: string): void
  notify(text: string, peer?: string): void
}

export interface MailParts {
  store: MailStore
  archive: Archive
  attachments: Attachments
  guests: Guests
  directory: Directory
  pingPong: PingPong
  ledger: Ledger
  intake: Intake
  dispatch: Dispatch
  mailboxes: Mailboxes
  post: PostOffice
  outbox: Outbox
}

export function assembleMail(ground: MailGround): MailParts {
  const { home, database, fleet, runs, pingPongLimit, eventually, persist, wake, notify } = ground
  const store = new MailStore(database)
  const attachments = new Attachments(home)
  const guests = new Guests(database)
  const directory = new Directory(fleet, guests, ground.membership)
  const pingPong = new PingPong(database, pingPongLimit)
  const ledger = new Ledger(store, ({ to, recipient, reason }) =>
    notify(`A message to ${to} failed: ${reason}.`, fleet.find(recipient)?.id),
  )
  const intake = new Intake({
    store,
    fleet,
    guests,
    directory,
    attachments,
    pingPong,
    eventually,
    persist,
  })
  const dispatch = new Dispatch({ store, ledger, directory, fleet, runs, eventually, wake })
  const post = new PostOffice({ store, ledger, intake, dispatch, directory, fleet })

  post.addHold(pingPong.hold)
  pingPong.on('released', () => post.reconsider())
  pingPong.on('held', ({ from, to, sender }, limit) => {
    post.reconsider()
    notify(
      `${from} and ${to} passed more than ${limit} replies to and fro in five minutes, so their mail is held. Release it in the Mail view, or run: muster mail release ${from} ${to}`,
      fleet.find(sender)?.id,
    )
  })

  return {
    store,
    attachments,
    guests,
    directory,
    pingPong,
    ledger,
    intake,
    dispatch,
    post,
    outbox: new Outbox({ ...ground, store, ledger, intake, dispatch, directory }),
    archive: new Archive(database),
    mailboxes: new Mailboxes(store, ledger, dispatch),
  }
}
