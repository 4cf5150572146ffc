import { z } from 'zod'
import {
  Addresses,
  Correspondence,
  FoundMail,
  Heading,
  Letter,
  MailControl,
  MailQuery,
  Message,
  Party,
} from '../message'
import { MAX_DESCRIPTION, PeerConfig, PeerName } from '../peer'
import { anyone, Done, granted, None, OneId, owner, ownerOrPeer } from './declare'

/** The ids of two parties, in either order. */
const Between = z.object({ between: z.tuple([z.string(), z.string()]) })

const Page = z.object({
  /** Only messages older than the one with this id. */
  before: z.string().optional(),
  limit: z.number().int().min(1).max(200),
})

/** Whose mailbox, by name or id. Only the owner may name another than its own. */
const Mailbox = z.object({ mailbox: z.string().optional() })

export const mailCommands = {
  /**
   * Stores a copy for each recipient, or none, and then returns. It wakes sleeping agents. A device
   * writes as the owner, with no attachments.
   */
  'mail.send': granted(['type'], anyone(Letter, z.array(Message))),
  /** A peer may ask this only for those in its `mayControl`. */
  'mail.control': ownerOrPeer(
    Letter.pick({ key: true }).extend({ to: Addresses, control: MailControl }),
    z.array(Message),
  ),
  /** The latest, oldest first. Only the owner sees more than what it sent or was sent. */
  'mail.list': anyone(
    Page.extend({ limit: z.number().int().min(1).optional(), owed: z.boolean().optional() }),
    z.array(Heading),
  ),
  /** What the caller sent or was sent, newest first. It changes no status. */
  'mail.read': anyone(
    Page.extend({
      /** Only this message. The owner may read any, and so may a router that may view. */
      id: z.string().optional(),
      /** Only messages that still want a result, from the caller or for it. */
      owed: z.boolean().optional(),
    }),
    z.array(Message),
  ),
  /** Everyone who can be written to, the owner first. */
  'mail.parties': granted(['view', 'type'], anyone(None, z.array(Party))),
  /** The latest first. */
  'mail.correspondences': granted(['view'], owner(None, z.array(Correspondence))),
  /** Newest first. */
  'mail.between': granted(
    ['view'],
    owner(Page.extend(Between.shape), z.object({ messages: z.array(Message), more: z.boolean() })),
  ),
  /** All the mail there ever was, newest first. */
  'mail.search': owner(MailQuery, FoundMail),
  /** Every copy of one send. */
  'mail.batch': owner(z.object({ batch: z.string() }), z.array(Heading)),
  /** All that waits for the owner, oldest first. */
  'mail.unread': granted(['view'], owner(None, z.array(Correspondence.shape.latest))),
  /** The owner has seen these, which delivers those of them that are for the owner. */
  'mail.markRead': granted(['view'], owner(z.object({ ids: z.array(z.string()).max(1000) }), Done)),
  /** Queues a failed message again. */
  'mail.retry': owner(OneId, Message),
  /** Fails a queued message. */
  'mail.cancel': owner(OneId, Message),
  /** Lets the mail between two parties go on after it was held for its rate. */
  'mail.release': owner(Between, Done),

  /** The first 200 that wait and are not held, in order. It changes nothing. */
  'mailbox.peek': anyone(Mailbox, z.array(Message)),
  /** Leases the next message. Null if none waits, or if one is leased already. */
  'mailbox.claim': anyone(
    Mailbox.extend({ leaseSeconds: z.number().min(1).max(86_400).optional() }),
    z.object({ message: Message, token: z.string(), expiresAt: z.number() }).nullable(),
  ),
  /** Delivers the message that this token leases. */
  'mailbox.ack': anyone(z.object({ token: z.string() }), Message),

  /** Gives a credential, once. To enroll a guest again replaces its credential and keeps its mail. */
  'guest.enroll': owner(
    z.object({
      name: PeerName,
      description: z.string().max(MAX_DESCRIPTION).optional(),
      /** Where it may attach files from. */
      folder: PeerConfig.shape.cwd.optional(),
    }),
    z.object({ guest: Party, token: z.string() }),
  ),
  'guest.remove': owner(OneId, Done),
} as const

export const mailEvents = {
  'message.changed': Message,
  /** Guests or holds have changed, though perhaps no message has. */
  'mail.changed': None,
} as const
