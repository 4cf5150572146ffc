import { qualified } from '#shared/host'
import type { Correspondence, Heading } from '#shared/message'
import { MUSTER } from '#shared/peer'
import { isRefusal } from '#shared/refusal'
import type { Core } from '../core'
import { pairOf } from '../mail/ping-pong'
import type { PostOffice } from '../mail/post-office'
import type { Membership } from '../members/membership'
import { answerOf, callHost, gather, whoeverHas } from './calls'
import type { Hosts, Remote } from './hosts'
import { MailPages, type MailSource } from './mail-pages'

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>()
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)))
}

/** The console stores the mail of its own parties. What hosts' peers write to each other is asked of the hosts. */
export function showHostsMail(
  { hub }: Core,
  hosts: Hosts,
  membership: Membership,
  post: PostOffice,
): void {
  const hostOf = (party: string): Remote | undefined => {
    const name = membership.find(party)?.host
    return name === undefined ? undefined : hosts.find(name)
  }
  /** Neither side is the console's, so it has no copy, and a host cannot put words into its mouth. */
  const isAmongHosts = ({ name }: Remote, { sender, recipient }: Heading): boolean => {
    const sides = [sender === MUSTER ? name : hostOf(sender)?.name, hostOf(recipient)?.name]
    return sides.includes(name) && !sides.includes(undefined)
  }
  const theirs = <T extends Heading>(remote: Remote, messages: T[]): T[] =>
    messages.filter((one) => isAmongHosts(remote, one)).map((one) => remote.mirror.namedMail(one))

  hosts.on('added', (remote) =>
    remote.link.on('visit', (visit) => {
      visit.on('mail.changed', () => hub.broadcast('mail.changed', {}))
      visit.on('message.changed', (message) => {
        // Both hosts tell of a message between two, and its sender's hears of it first and last.
        if ((hostOf(message.sender) ?? remote) !== remote) return
        for (const one of theirs(remote, [message])) hub.broadcast('message.changed', one)
      })
    }),
  )
  hosts.on('changed', () => hub.broadcast('mail.changed', {}))

  hub.wrap('mail.correspondences', async (params, _, local) => {
    const [own, others] = await Promise.all([
      local(),
      gather(hosts, 'mail.correspondences', params),
    ])
    const far = others.flatMap(({ remote, result }) =>
      result.flatMap(({ latest, sides: [one, other], ...rest }) => {
        const named = (side: typeof one): typeof one => ({
          ...side,
          name: qualified(remote.name, side.name),
        })
        return theirs(remote, [latest]).map(
          (last): Correspondence => ({ ...rest, latest: last, sides: [named(one), named(other)] }),
        )
      }),
    )
    if (far.length === 0) return own
    return distinct([...own, ...far], ({ sides }) => pairOf(sides[0].id, sides[1].id)).sort(
      (a, b) => b.latest.sentAt - a.latest.sentAt,
    )
  })

  hub.wrap('mail.between', async (params, _, local) => {
    const sides = params.between.filter((id) => id !== MUSTER).map(hostOf)
    const remote = sides.find((one) => one?.link.visit) ?? sides[0]
    if (!remote || sides.includes(undefined)) return local()
    const { messages, more } = await callHost(remote, 'mail.between', params)
    return { messages: theirs(remote, messages), more }
  })

  const pages = new MailPages()
  const sourceOf = (remote: Remote): MailSource => ({
    host: remote.name,
    list: async (page) => (await answerOf(remote, 'mail.list', page))?.result ?? [],
    // A host cannot hide a message of the console's by using its id.
    shown: (message) => theirs(remote, [message]).find(({ id }) => !post.find(id)),
  })
  hub.wrap('mail.list', async (params, connection, local) => {
    const far = hosts.all().map(sourceOf)
    if (connection.caller.role !== 'owner' || far.length === 0) return local()
    const own: MailSource = { host: null, list: local, shown: (message) => message }
    return (await pages.page(connection, [own, ...far], params)) ?? local()
  })

  hub.wrap('mail.search', async (params, _, local) => {
    const own = await local()
    // The hosts' come after the console's last page, since a page is known by one of its messages.
    if (own.more) return own
    const others = await gather(hosts, 'mail.search', { text: params.text })
    const far = others.flatMap(({ remote, result }) => theirs(remote, result.messages))
    return { messages: distinct([...own.messages, ...far], ({ id }) => id), more: false }
  })

  hub.wrap('mail.read', async (params, { caller }, local) => {
    if (caller.role !== 'owner') return local()
    const { remote, result } = await whoeverHas(hosts, 'mail.read', params, local)
    return remote ? result.map((one) => remote.mirror.namedMail(one)) : result
  })

  hub.wrap('mail.batch', async (params, _, local) => {
    const own = await local()
    if (own.length > 0) return own
    return (await gather(hosts, 'mail.batch', params)).flatMap(({ remote, result }) =>
      theirs(remote, result),
    )
  })

  for (const name of ['mail.retry', 'mail.cancel'] as const) {
    hub.wrap(name, async (params, _, local) => {
      // Once it has been forwarded, it is its recipient's host that holds it.
      const sent = post.find(params.id)
      const holder = sent && sent.attempts > 0 && hostOf(sent.recipient)
      const there =
        holder &&
        (await callHost(holder, name, params).catch((error) =>
          isRefusal(error, 'not-found') ? null : Promise.reject(error),
        ))
      if (holder && there) return holder.mirror.namedMail(there)
      const { remote, result } = await whoeverHas(hosts, name, params, local)
      return remote ? remote.mirror.namedMail(result) : result
    })
  }

  hub.wrap('mail.release', async (params, _, local) => {
    await local()
    const holders = new Set(params.between.flatMap((party) => hostOf(party) ?? []))
    await Promise.all([...holders].map((remote) => callHost(remote, 'mail.release', params)))
  })

  hub.wrap('mailbox.peek', async (params, { caller }, local) => {
    const party = post.parties().find(({ id, name }) => [id, name].includes(params.mailbox ?? ''))
    const remote = party && caller.role === 'owner' && hostOf(party.id)
    if (!party || !remote) return local()
    return (await callHost(remote, 'mailbox.peek', { mailbox: party.id })).map((one) =>
      remote.mirror.namedMail(one),
    )
  })
}
