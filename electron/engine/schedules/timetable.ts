import type { Letter, Message, Party } from '#shared/message'
import { OWNER } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import type { Schedule, ScheduleDraft, ScheduleRecord, Watched } from '#shared/schedule'
import { comingRuns, nextRun } from '#shared/schedule-times'
import type { RecordFolder } from '../files/record-folder'
import { checkFolder } from '../fleet/checks'
import { newId } from '../ids'

export const MAX_SCHEDULES = 500
export const MAX_SCHEDULES_PER_PEER = 20
/** Each run costs a turn, and nobody approves a peer's own. */
export const PEER_INTERVAL_MS = 5 * 60_000

/** How many of a pattern's coming runs are looked at for that. */
const RUNS_COMPARED = 60
/** Less than this is a correction of the clock, and to wait it out keeps a run from repeating. */
const SET_BACK_MS = 60 * 60_000

export interface TimetableParts {
  records: RecordFolder<ScheduleRecord>
  parties(): Party[]
  send(sender: string, letter: Letter): Promise<Message[]>
  /** Whether the message still waits for a peer or a guest. */
  waits(message: string): boolean
  notify(text: string): void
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
    return this.#view(this.#parts.records.put({ ...before, paused, since: Date.now() }))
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
    const { lastMessages, trigger, body } = record
    const outcome =
      lastMessages.length > 0 && lastMessages.every(this.#parts.waits)
        ? { problem: 'Its last message has not been taken yet, so a run was left out.' }
        : // After a crash between the send and the note of it, the same key stores nothing more.
          await this.#send(notifier, record, body, String(nextAt))
    const done = nextRun(trigger, now) === null
    this.#note(record, { ...outcome, since: now, done })
  }

  async watched(notifier: string, id: string, news: Watched): Promise<void> {
    const record = this.#get(id)
    if (record.trigger.type !== 'watch' || record.paused || record.done) return
    if (news.type === 'ended') {
      if (news.problem && !record.problem) this.#complain(record, news.problem)
      return this.#note(record, { problem: news.problem, done: news.problem === null })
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
    const { id, topic, runs, problem } = record
    const parties = this.#parts.parties()
    // One recipient that is gone does not silence the schedule for the others.
    const to = record.to.filter(
      (one) => one.startsWith('@') || parties.some(({ id }) => id === one),
    )
    try {
      if (to.length === 0) throw new Refusal('not-found', 'Its recipient has been removed.')
      const sent = await this.#parts.send(notifier, { to, topic, body, key: `${id} ${key}` })
      const lastMessages = sent.map((message) => message.id)
      return { runs: runs + 1, lastRunAt: Date.now(), lastMessages, problem: null }
    } catch (error) {
      // Any other failure, such as a full disk, leaves the run due.
      if (!(error instanceof Refusal && error.code === 'not-found')) throw error
      if (problem !== error.message) this.#complain(record, error.message)
      return { problem: error.message }
    }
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
  ): ScheduleDraft & Pick<ScheduleRecord, 'since' | 'done' | 'problem'> {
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
    return { ...draft, to, since, done: false, problem: null }
  }

  /** By id, so that it follows a rename. A role's members are looked up at each run. */
  #resolved(address: string): string {
    if (/^@[a-z][a-z0-9-]*$/.test(address)) return address
    const party = this.#parts.parties().find(({ id, name }) => id === address || name === address)
    if (party) return party.id
    throw new Refusal('not-found', `There is no peer named ${address}. List them with: muster ls`)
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
