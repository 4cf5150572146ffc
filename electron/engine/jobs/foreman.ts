import { chore } from '#shared/chore'
import { CONSOLE, qualified, splitName } from '#shared/host'
import { isOver, JobNews, type Task, type Worker } from '#shared/job'
import { parseJson } from '#shared/json'
import { LOCAL_HOST } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import { Name } from '#shared/words'
import type { Membership } from '../members/membership'
import type { Relay } from '../relay/relay'
import { STREAMS, SUBJECTS } from '../relay/subjects'
import type { Session } from '../relay/tether'
import type { JobBook, JobRecord } from './book'
import {
  type Assignment,
  BEAT_MS,
  BEATS_A_LEASE,
  Beat,
  LEASE_MS,
  NOT_TAKEN,
  Post,
  QUEUE_MS,
} from './lease'

const SILENCED: Partial<JobRecord> = { state: 'lost', reason: 'its worker stopped answering' }

function offRelay(host: string): Partial<JobRecord> {
  return { state: 'failed', reason: `${host} is no longer on the relay` }
}

const isUnposted = ({ state, posted }: JobRecord): boolean => state === 'queued' && !posted

function placeOf({ worker = '' }: JobRecord): { host: string; own: string } {
  const { host, own } = splitName(worker)
  return { host: host === LOCAL_HOST ? CONSOLE : host, own }
}

/** The console's side of the work queues: it fills them, hears the workers, and misses the dead. */
export class Foreman {
  readonly #book: JobBook
  readonly #relay: Relay
  readonly #membership: Membership
  /** For each running job, the looks since its worker was last heard of. */
  readonly #silence = new Map<string, number>()

  constructor(book: JobBook, relay: Relay, membership: Membership) {
    this.#book = book
    this.#relay = relay
    this.#membership = membership
    const post = chore(
      () => this.#post(),
      () => relay.session !== null,
    )
    book.on('changed', (job) => isUnposted(job) && post())
    // Its queue goes with its credential.
    membership.on('changed', () => {
      for (const job of book.all()) {
        const { host } = placeOf(job)
        if (job.state !== 'asking' && !isOver(job) && membership.signerOf(host) === null)
          book.change(job.id, offRelay(host))
      }
    })
    relay.on('session', (session) => {
      if (membership.self !== CONSOLE) return
      post()
      this.#listen(session)
    })
  }

  async workers(): Promise<Worker[]> {
    const { nats } = this.#relay.require()
    const { jetstreamManager } = await import('@nats-io/jetstream')
    const { consumers } = await jetstreamManager(nats, { checkAPI: false })
    const hosts = [CONSOLE, ...this.#membership.others].filter((host) =>
      this.#membership.signerOf(host),
    )
    const lists = hosts.map(async (host) => {
      const all = await consumers
        .list(STREAMS.jobs(host))
        .next()
        .catch(() => [])
      return all.flatMap(({ name, config, num_waiting, num_pending }): Worker[] => {
        const post = Post.safeParse(parseJson(config.description ?? '')).data
        if (!post || !Name.safeParse(name).success) return []
        const worker = qualified(host, `${host}/${name}`)
        const running = this.#book
          .all()
          .filter((job) => job.worker === worker && job.state === 'running').length
        return [
          {
            name: worker,
            ...post,
            serving: num_waiting + running > 0,
            running,
            queued: num_pending,
          },
        ]
      })
    })
    return (await Promise.all(lists)).flat()
  }

  /** Its whole name. Refuses a task that it would refuse. */
  async choose(given: string | undefined, task: Task): Promise<Worker> {
    const all = await this.workers()
    const exact = all.filter(({ name }) => name === given)
    const found =
      exact.length > 0 ? exact : all.filter(({ name }) => !given || splitName(name).own === given)
    const serving = found.filter((one) => one.serving)
    const [worker, other] = serving.length > 0 ? serving : found
    const names = all.map(({ name }) => name).join(', ')
    if (!worker || other) {
      const remedy = names
        ? `Name one of: ${names}.`
        : 'Start one with `muster worker serve`, on a machine that the relay admits.'
      throw new Refusal(
        'not-found',
        `${other ? 'Several workers fit' : `There is no worker${given ? ` ${given}` : ''}`}. ${remedy}`,
      )
    }
    if (worker.readonly && task.type !== 'read')
      throw new Refusal(
        'forbidden',
        `${worker.name} is read-only, so it takes no command and no write.`,
      )
    return worker
  }

  async #post(): Promise<void> {
    for (const job of this.#book.all().filter(isUnposted)) {
      const { session } = this.#relay
      if (!session) return
      const { id, task, repeatable, since: queuedAt } = job
      const { host, own } = placeOf(job)
      if (this.#membership.signerOf(host) === null) {
        this.#book.change(id, offRelay(host))
        continue
      }
      await session.post(
        SUBJECTS.job(host, own),
        { id, task, repeatable, queuedAt } satisfies Assignment,
        id,
      )
      this.#book.change(id, { posted: true })
    }
  }

  #listen(session: Session): void {
    this.#silence.clear()
    session.nats.subscribe(SUBJECTS.beat('*'), {
      callback: (error, message) => {
        const beat = error
          ? null
          : this.#relay.open({ subject: message.subject, data: message.data }, Beat)
        for (const id of beat?.value ?? []) {
          const job = this.#book.find(id)
          if (!job || placeOf(job).host !== beat?.from) continue
          this.#silence.delete(id)
          // It was only cut off.
          if (job.state === 'lost' && !job.told)
            this.#book.change(id, { state: 'running', reason: null })
        }
      },
    })
    let behind = false
    void session.follow([STREAMS.news, CONSOLE], (message) => {
      behind = message.info.pending > 0
      const opened = this.#relay.open(message, JobNews)
      if (!opened) return
      this.#hear(opened.from, opened.value)
      message.ack()
    })
    // Looks are counted, and not time, so that the console's own sleep loses no job.
    const looking = setInterval(() => behind || this.#look(), BEAT_MS)
    void session.nats.closed().then(() => clearInterval(looking))
  }

  #look(): void {
    for (const { id, state, since, repeatable } of this.#book.all()) {
      const waits = state === 'queued' || (state === 'lost' && repeatable)
      const looks = (this.#silence.get(id) ?? 0) + 1
      if (state !== 'running' && !(waits && Date.now() - since > QUEUE_MS + LEASE_MS)) continue
      this.#silence.set(id, looks)
      if (looks <= BEATS_A_LEASE) continue
      this.#silence.delete(id)
      if (waits) this.#book.change(id, { state: 'failed', reason: NOT_TAKEN })
      else this.#book.change(id, SILENCED)
    }
  }

  #hear(from: string, news: JobNews): void {
    const { id, attempt } = news
    const job = this.#book.find(id)
    if (!job || placeOf(job).host !== from || attempt < job.attempts) return
    // A worker that was only cut off still brings the true end.
    if (job.state === 'asking' || (isOver(job) && job.state !== 'lost')) return
    this.#silence.delete(id)
    if (news.type === 'output')
      this.#book.writeOutput(id, news.offset, Buffer.from(news.base64, 'base64'))
    else if (news.type === 'ended') {
      const { state, exit, reason } = news
      if (state !== job.state) this.#book.change(id, { state, exit, reason, told: false })
    } else if (attempt > job.attempts) {
      if (job.state === 'running') this.#book.change(id, SILENCED)
      this.#book.clearOutput(id)
      this.#book.change(id, { state: 'running', attempts: attempt, reason: null })
    }
  }
}
