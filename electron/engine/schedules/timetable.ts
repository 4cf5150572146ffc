import type { Letter, Message, Party } from '#shared/message'
import { OWNER } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import type { Schedule, ScheduleDraft, ScheduleRecord, Trigger, Watched } from '#shared/schedule'
import { comingRuns, nextRun } from '#shared/schedule-times'
import type { RecordFolder } from '../files/record-folder'
import { checkFolder } from '../fleet/checks'
import { newId } from '../ids'

const MAX_SCHEDULES = 500
export const MAX_SCHEDULES_PER_PEER = 20
/** Each run costs a turn, and nobody approves a peer's own. */
const PEER_INTERVAL_MS = 5 * 60_000
/** A watch sends no more to a recipient for whom this many of its messages wait. */
export const MAX_WATCH_BACKLOG = 20

/** Failures closer than this are one trouble. It is twice the longest pause before a rerun. */
const SAME_TROUBLE_MS = 30 * 60_000
/** How many of a pattern's coming runs are looked at for that. */
const RUNS_COMPARED = 60
/** Less than this is a correction of the clock, and to wait it out keeps a run from repeating. */
const SET_BACK_MS = 60 * 60_000

interface TimetableParts {
  records: RecordFolder<ScheduleRecord>
  parties(): Party[]
  send(sender: string, letter: Letter): Promise<Message[]>
  /** Throws a `Refusal` if the address reaches nobody. */
  resolve(address: string, sender: string): Party[]
  /** The peer or guest for whom the message still waits, or null. */
  waitsFor(message: string): string | null
  notify(text: string): void
}

function describeLeftOut({ type }: Trigger, behind: Party[]): string {
  const names = behind.map(({ name }) => name).join(', ')
  return type === 'watch'
    ? `${MAX_WATCH_BACKLOG} of its messages wait for ${names}, so newer lines are left out.`
    : `Its last message still waits for ${names}, so a run was left out.`
}

/** The schedules, and what each run does to one. The notifier says when. */
export class Timetable {
  readonly #parts: TimetableParts

  constructor(parts: TimetableParts) {
    this.#parts = parts
  }

  /** The next to run comes first. */
  list(): Schedule[] {
    const { records } = this.#parts
    const now = Date.now()
    for (const record of records.all())
      if (record.since > now + SET_BACK_MS) records.put({ ...record, since: now })
    const rank = ({ nextAt, done }: Schedule): number =>
      nextAt ?? Number.MAX_SAFE_INTEGER - Number(!done)
    return records
      .all()
      .map((record) => this.#view(record))
      .sort((a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id))
  }

  add(author: string, draft: ScheduleDraft): Schedule {
    const { records } = this.#parts
    const checked = this.#checked(author, draft)
    const open = records.all().filter(({ done }) => !done)
    const own = open.filter((record) => record.author === author)
    if (author !== OWNER && own.length >= MAX_SCHEDULES_PER_PEER)
      throw new Refusal(
        'conflict',
        `A peer is limited to ${own.length} schedules. Cancel one first.`,
      )
    if (open.length >= MAX_SCHEDULES)
      throw new Refusal('conflict', `There are ${MAX_SCHEDULES} schedules. Remove one first.`)
    const unrun = { paused: false, runs: 0, lastRunAt: null, lastMessages: [] }
    return this.#view(records.put({ id: newId('s'), author, ...checked, ...unrun }))
  }

  /** It becomes the owner's, so that its peer can neither read nor cancel what the owner wrote. */
  update(id: string, draft: ScheduleDraft): Schedule {
    const before = this.#get(id)
    const after = { ...before, topic: undefined, ...this.#checked(OWNER, draft), author: OWNER }
    return this.#view(this.#parts.records.put(after))
  }

  pause(id: string, paused: boolean): Schedule {
    const before = this.#get(id)
    if (before.paused === paused) return this.#view(before)
    if (!paused) comingRuns(before.trigger, Date.now(), 1)
    return this.#view(
      this.#parts.records.put({ ...before, paused, since: Date.now(), failedAt: undefined }),
    )
  }

  remove(id: string, by: string): void {
    this.#parts.records.remove(this.#get(id, by))
  }

  /** A peer's own go with it. */
  forget(peer: string): void {
    const { records } = this.#parts
    for (const record of records.all()) if (record.author === peer) records.remove(record)
  }

  async run(notifier: string, id: string): Promise<void> {
    const record = this.#get(id)
    const { nextAt } = this.#view(record)
    const now = Date.now()
    if (nextAt === null || nextAt > now) return
    const { trigger, body } = record
    // After a crash between the send and the note of it, the same key stores nothing more.
    const outcome = await this.#send(notifier, record, body, String(nextAt))
    const done = nextRun(trigger, now) === null
    this.#note(record, { ...outcome, since: now, done })
  }

  async watched(notifier: string, id: string, news: Watched): Promise<void> {
    const record = this.#get(id)
    if (record.trigger.type !== 'watch' || record.paused || record.done) return
    if (news.type === 'ended') {
      const { problem } = news
      if (problem === null) return this.#note(record, { problem, done: true })
      // Not by its `problem`, which each line that it prints clears.
      const now = Date.now()
      if (now - (record.failedAt ?? 0) > SAME_TROUBLE_MS) this.#complain(record, problem)
      return this.#note(record, { problem, failedAt: now })
    }
    const body = [record.body.trim(), news.text].filter(Boolean).join('\n\n')
    this.#note(record, await this.#send(notifier, record, body, news.key))
  }

  async #send(
    notifier: string,
    record: ScheduleRecord,
    body: string,
    key: string,
  ): Promise<Partial<ScheduleRecord>> {
    const { id, topic, runs, trigger, lastMessages } = record
    const { send, waitsFor } = this.#parts
    const { recipients, obstacle } = this.#recipientsOf(record, notifier)
    if (recipients.length === 0) {
      if (record.problem !== obstacle) this.#complain(record, obstacle)
      return { problem: obstacle }
    }
    const waiting = lastMessages.filter((message) => waitsFor(message) !== null)
    const awaited = waiting.map(waitsFor)
    const limit = trigger.type === 'watch' ? MAX_WATCH_BACKLOG : 1
    const behind = recipients.filter(
      (party) => awaited.filter((one) => one === party.id).length >= limit,
    )
    const to = recipients.filter((party) => !behind.includes(party)).map((party) => party.id)
    const problem = behind.length > 0 ? describeLeftOut(trigger, behind) : null
    if (to.length === 0) return { problem }
    // A failure here, such as a full disk, leaves the run due.
    const sent = await send(notifier, { to, topic, body, key: `${id} ${key}` })
    const messages = new Set([...waiting, ...sent.map((message) => message.id)])
    return { runs: runs + 1, lastRunAt: Date.now(), lastMessages: [...messages], problem }
  }

  /** An address that reaches nobody does not silence the schedule for the others. */
  #recipientsOf(
    { to }: ScheduleRecord,
    notifier: string,
  ): { recipients: Party[]; obstacle: string } {
    let obstacle = 'Its recipient has been removed.'
    const reached = to.flatMap((address) => {
      try {
        return this.#parts.resolve(address, notifier)
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
        if (address.startsWith('@') || error.code !== 'not-found') obstacle = error.message
        return []
      }
    })
    return { recipients: [...new Map(reached.map((one) => [one.id, one])).values()], obstacle }
  }

  #complain({ id, topic }: ScheduleRecord, problem: string): void {
    this.#parts.notify(`The schedule ${topic ? `"${topic}"` : id} has a problem. ${problem}`)
  }

  /** Unless the owner has changed it while its message was stored. */
  #note(record: ScheduleRecord, changes: Partial<ScheduleRecord>): void {
    const { records } = this.#parts
    if (records.find(record.id) !== record) return
    // Only the owner's stay to be seen, or a peer's one-offs would pile up.
    if (changes.done && record.author !== OWNER) records.remove(record)
    else records.put({ ...record, ...changes })
  }

  #checked(
    author: string,
    draft: ScheduleDraft,
  ): ScheduleDraft & Pick<ScheduleRecord, 'since' | 'done' | 'problem' | 'failedAt'> {
    const { trigger, body } = draft
    const to = [...new Set(draft.to.map((address) => this.#resolved(address)))]
    const since = Date.now()
    if (author !== OWNER && trigger.type === 'watch')
      throw new Refusal('forbidden', 'Only the owner may have a command watched.')
    if (author !== OWNER && to.some((id) => id !== author))
      throw new Refusal('forbidden', 'A peer may schedule messages only to itself.')
    if (trigger.type === 'watch') checkFolder(trigger.cwd)
    else if (!body.trim()) throw new Refusal('invalid', 'The message is empty.')
    const runs = comingRuns(trigger, since, author === OWNER ? 1 : RUNS_COMPARED)
    if (runs.some((at, index) => at - (runs[index - 1] ?? 0) < PEER_INTERVAL_MS)) {
      const minutes = PEER_INTERVAL_MS / 60_000
      throw new Refusal('invalid', `A peer's schedule may run at most every ${minutes} minutes.`)
    }
    return { ...draft, to, since, done: false, problem: null, failedAt: undefined }
  }

  /** By id, so that it follows a rename. A role's members are looked up at each run. */
  #resolved(address: string): string {
    if (/^@[a-z][a-z0-9-]*$/.test(address)) return address
    const party = this.#parts.parties().find(({ id, name }) => id === address || name === address)
    if (!party)
      throw new Refusal('not-found', `There is no peer named ${address}. List them with: muster ls`)
    // Refuses one that takes no mail.
    this.#parts.resolve(party.id, OWNER)
    return party.id
  }

  #get(id: string, by = OWNER): ScheduleRecord {
    const record = this.#parts.records.find(id)
    if (record && (by === OWNER || by === record.author)) return record
    throw new Refusal('not-found', `There is no schedule ${id}. List them with: muster schedule`)
  }

  #view(record: ScheduleRecord): Schedule {
    const parties = this.#parts.parties()
    const names = record.to.map((to) =>
      to.startsWith('@') ? to : (parties.find(({ id }) => id === to)?.name ?? '(removed)'),
    )
    try {
      const idle = record.paused || record.done
      return { ...record, names, nextAt: idle ? null : nextRun(record.trigger, record.since) }
    } catch (error) {
      // Its zone may be one that this machine does not know.
      return { ...record, names, nextAt: null, problem: messageOf(error) }
    }
  }
}
