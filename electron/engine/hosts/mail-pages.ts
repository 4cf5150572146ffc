import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Heading } from '#shared/message'
import type { Params } from '#shared/protocol/commands'
import type { Connection } from '../server/hub'

type Page = Params<'mail.list'>

/** A short page is still fetched in lots of this many, since much of a host's mail is passed over. */
const LEAST_LOT = 200
/** A host whose lots bring nothing to list this often in a row is left out of the page. */
const BARREN_LOTS = 100

/** One machine's mail. */
export interface MailSource {
  /** Null for the console. */
  host: string | null
  /** Oldest first. Empty if the machine does not answer. */
  list(page: Page): Heading[] | Promise<Heading[]>
  /** The message as it is listed, if it is this machine's to tell of. */
  shown(message: Heading): Heading | undefined
}

/** How far a client has got, going back through the mail. */
interface Place {
  owed: Page['owed']
  /** The oldest message that it has been given. */
  before: string | undefined
  /** The oldest that has been passed on each machine. */
  cursors: Map<MailSource['host'], string>
  /** Two hosts both have the mail between them, and it may fall on different pages. */
  fromHosts: Set<string>
}

/**
 * Pages through the mail of several machines as one list. An id marks a place only on the machine
 * that has it, and times repeat and differ between machines, so each connection's place is kept.
 */
export class MailPages {
  readonly #places = new WeakMap<Connection, Place>()

  /** Oldest first. Null if `before` is in no machine's list. */
  async page(connection: Connection, sources: MailSource[], page: Page): Promise<Heading[] | null> {
    const { before, limit, owed } = page
    const kept = this.#places.get(connection)
    this.#places.delete(connection)
    const goesOn = before && kept?.before === before && kept.owed === owed
    const place: Place = goesOn ? kept : { owed, before, cursors: new Map(), fromHosts: new Set() }
    // Any other place is found by going back to it from the newest message.
    let reached = !before || goesOn
    const found: Heading[] = []
    for await (const message of goBack(place, sources, limit && Math.max(limit, LEAST_LOT))) {
      if (!reached) reached = message.id === before
      else if (found.push(message) === limit) break
      if (connection.gone.aborted) break
    }
    if (!reached) return null
    this.#places.set(connection, { ...place, before: found.at(-1)?.id })
    return found.reverse()
  }
}

/** Merges the machines' lists, newest first, and moves `place` along. Each keeps its own order. */
async function* goBack(
  { owed, cursors, fromHosts }: Place,
  sources: MailSource[],
  limit: number | undefined,
): AsyncGenerator<Heading> {
  const queues = sources.map((source) => ({ source, lot: [] as Heading[], more: true, barren: 0 }))
  const fill = async (queue: (typeof queues)[number]): Promise<void> => {
    const { source } = queue
    queue.lot = await source.list({ owed, limit, before: cursors.get(source.host) })
    queue.more = queue.lot.length === limit && ++queue.barren < BARREN_LOTS
  }
  const timeOf = ({ lot }: { lot: Heading[] }): number => lot.at(-1)?.sentAt ?? -Infinity
  await Promise.all(queues.map(fill))
  for (;;) {
    const queue = queues.reduce((newest, one) => (timeOf(one) > timeOf(newest) ? one : newest))
    const stored = queue.lot.pop()
    if (!stored) return
    const { source } = queue
    cursors.set(source.host, stored.id)
    const message = fromHosts.has(stored.id) ? undefined : source.shown(stored)
    if (message) {
      if (source.host !== null) fromHosts.add(message.id)
      queue.barren = 0
      yield message
    }
    // Keystrokes get a turn between one lot and the next.
    if (queue.lot.length === 0 && queue.more) await nextTurn().then(() => fill(queue))
  }
}
