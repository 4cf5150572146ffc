import { once } from 'node:events'
import { realpathSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { AckPolicy, type JsMsg } from '@nats-io/jetstream'
import { nanos } from '@nats-io/transport-node'
import { z } from 'zod'
import { describeTask, type JobNews } from '#shared/job'
import { messageOf, Refusal } from '#shared/refusal'
import type { RelayPlace } from '#shared/relay'
import { Serial } from '#shared/serial'
import { localTime } from '#shared/time/local-time'
import { excerpt, visibleText } from '#shared/visible-text'
import { inheritable } from '../engine/environment/inherited'
import { readRecord } from '../engine/files/record-file'
import { Watches } from '../engine/files/watch'
import { checkFolder } from '../engine/fleet/checks'
import type { Home } from '../engine/home'
import {
  Assignment,
  BEAT_MS,
  LEASE_MS,
  MAX_JOB_ATTEMPTS,
  NOT_TAKEN,
  QUEUE_MS,
} from '../engine/jobs/lease'
import { Credential, unseal } from '../engine/relay/credential'
import { STREAMS, SUBJECTS } from '../engine/relay/subjects'
import { type Session, Tether } from '../engine/relay/tether'
import { Attempts } from './attempts'
import { type Ending, perform } from './tasks'

export const WorkerOptions = z.object({
  name: z.string(),
  workdir: z.string(),
  concurrency: z.number(),
  readonly: z.boolean(),
})
type WorkerOptions = z.infer<typeof WorkerOptions>

/** Output is gathered for this long. */
const OUTPUT_MS = 100
const RETRY_MS = 500
/** A name that nobody has served for this long leaves the list. The longest job is shorter. */
const FORGOTTEN_MS = 2 * 86_400_000
/** A worker that is stopped takes this long at most to say what it leaves undone. */
const FAREWELL_MS = 3000

/** JetStream's words to the server about a message. */
const ANSWERS = { done: '+ACK', giveBack: '-NAK', renew: '+WPI' }

const log = (text: string): void => console.log(`${localTime(Date.now())}  ${visibleText(text)}`)

/** How a job that has been begun so often ends without another attempt, if it does. */
function obstacleTo(
  { repeatable, queuedAt }: Assignment,
  begun: number,
  now: number,
): Ending | null {
  const ending = (state: Ending['state'], reason: string): Ending => ({ state, reason, exit: null })
  if (begun > 0 && !repeatable)
    return ending('lost', 'its worker died, and it is not marked safe to repeat')
  if (begun >= MAX_JOB_ATTEMPTS) return ending('failed', `its worker died ${begun} times`)
  return begun === 0 && now - queuedAt > QUEUE_MS ? ending('failed', NOT_TAKEN) : null
}

/** Takes jobs from one work queue. Several processes with one name share it. */
class Worker {
  readonly #options: WorkerOptions
  #place: RelayPlace
  #tether: Tether
  readonly #attempts: Attempts
  readonly #stop: AbortSignal
  /** The message is the lease. A new connection is handed a new one for the same job. */
  readonly #inHand = new Map<string, { lease: JsMsg; work: Promise<void> }>()

  constructor(
    home: Home,
    credential: Credential,
    place: RelayPlace,
    options: WorkerOptions,
    stop: AbortSignal,
  ) {
    this.#options = options
    this.#place = place
    this.#stop = stop
    this.#attempts = new Attempts(home.relayFile('begun'))
    this.#tether = this.#connect(credential)
    setInterval(() => this.#renew(), BEAT_MS)
  }

  /** For a new credential, or a relay that has moved. Its jobs go on. */
  move(credential: Credential, place: RelayPlace): void {
    void this.#tether.close()
    this.#place = place
    this.#tether = this.#connect(credential)
  }

  #connect(credential: Credential): Tether {
    return new Tether(credential, this.#place)
      .on('session', (session) => void this.#serve(session))
      .on(
        'changed',
        () => this.#tether.problem && log(`Waiting for the relay. ${this.#tether.problem}`),
      )
  }

  async finish(): Promise<void> {
    const work = Promise.all([...this.#inHand.values()].map((job) => job.work))
    await Promise.race([
      work.then(() => this.#tether.session?.nats.flush()),
      sleep(FAREWELL_MS),
    ]).catch(() => {})
  }

  async #serve(session: Session): Promise<void> {
    const { name, workdir, readonly, concurrency } = this.#options
    const stream = STREAMS.jobs(this.#place.name)
    const config = {
      name,
      durable_name: name,
      filter_subject: SUBJECTS.job(this.#place.name, name),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(LEASE_MS),
      inactive_threshold: nanos(FORGOTTEN_MS),
      description: JSON.stringify({ workdir, readonly }),
    }
    // The library's `add` refuses a consumer that exists with another folder, and its `update` one that does not.
    const enlist = async (): Promise<unknown> => {
      const reply = await session.nats.request(
        `$JS.API.CONSUMER.CREATE.${stream}.${name}.${config.filter_subject}`,
        JSON.stringify({ stream_name: stream, config }),
      )
      return reply.json<{ error?: unknown }>().error
    }
    while (!session.over && (await enlist().catch(messageOf))) await sleep(RETRY_MS)
    if (session.over) return
    log(`${name} serves ${workdir}${readonly ? ', read-only' : ''}.`)
    this.#renew()
    const hasRoom = async (): Promise<void> => {
      while (this.#stop.aborted || this.#inHand.size >= concurrency)
        await Promise.race(
          this.#stop.aborted ? [] : [...this.#inHand.values()].map((job) => job.work),
        )
    }
    await session.follow([stream, name], (message) => this.#take(message), hasRoom)
  }

  #take(lease: JsMsg): void {
    const job = unseal(lease, this.#place.consoleSigner, Assignment)
    const held = job && this.#inHand.get(job.id)
    if (!job) {
      log('A job that the console did not sign is dropped.')
      lease.term()
    } else if (held) held.lease = lease
    else if (this.#stop.aborted) lease.nak()
    else if (this.#attempts.isHeldElsewhere(job.id)) lease.nak(BEAT_MS)
    else {
      const work = this.#work(job)
        .catch((error: unknown) => log(`${job.id}: ${messageOf(error)}`))
        .finally(() => this.#inHand.delete(job.id))
      this.#inHand.set(job.id, { lease, work })
    }
  }

  async #work(job: Assignment): Promise<void> {
    const { id, repeatable } = job
    // The lease is on record before anything uses it.
    await Promise.resolve()
    const earlier = this.#attempts.of(id)
    if (earlier !== 'ended') {
      const obstacle = obstacleTo(job, earlier, Date.now())
      const attempt = earlier + Number(!obstacle)
      const ending = obstacle ?? (await this.#attempt(job, attempt))
      await this.#post({ id, attempt, type: 'ended', ...ending })
      log(`${id} is ${ending.state}${ending.reason ? `: ${ending.reason}` : ''}.`)
      const again = ending.state === 'lost' && repeatable
      this.#attempts.note(id, again ? attempt : 'ended')
      if (again) return this.#answer(id, 'giveBack')
    }
    this.#answer(id, 'done')
  }

  async #attempt({ id, task }: Assignment, attempt: number): Promise<Ending> {
    this.#attempts.note(id, attempt, true)
    log(`${id} begins: ${excerpt(describeTask(task), 200)}`)
    await this.#post({ id, attempt, type: 'begun' })
    const turns = new Serial()
    const gathered: Buffer[] = []
    let offset = 0
    const flush = async (): Promise<void> => {
      const bytes = Buffer.concat(gathered.splice(0))
      if (bytes.length > 0)
        await this.#post({ id, attempt, type: 'output', offset, base64: bytes.toString('base64') })
      offset += bytes.length
    }
    const ending = await perform(task, {
      ...this.#options,
      env: inheritable(process.env),
      stop: this.#stop,
      output(bytes) {
        if (gathered.push(bytes) === 1) void turns.run(() => sleep(OUTPUT_MS).then(flush))
      },
    })
    await turns.run(flush)
    return ending
  }

  /** For as long as it takes, over whichever connection there is. */
  async #post(news: JobNews): Promise<void> {
    const key = [
      news.id,
      news.attempt,
      news.type,
      'offset' in news ? news.offset : 'state' in news ? news.state : '',
    ].join()
    const tried = (): Promise<boolean> | undefined =>
      this.#tether.session?.post(SUBJECTS.news(this.#place.name), news, key).then(
        () => true,
        () => false,
      )
    while (!(await tried())) await sleep(RETRY_MS)
  }

  #renew(): void {
    for (const id of this.#inHand.keys()) this.#answer(id, 'renew')
    if (this.#inHand.size > 0)
      this.#tether.session?.shout(SUBJECTS.beat(this.#place.name), [...this.#inHand.keys()])
  }

  /** A lease from a connection that has ended is answered on the one that there is. */
  #answer(id: string, word: keyof typeof ANSWERS): void {
    const { reply } = (this.#inHand.get(id)?.lease ?? {}) as { reply?: string }
    const { session } = this.#tether
    if (reply && session && !session.nats.isClosed()) session.nats.publish(reply, ANSWERS[word])
  }
}

export async function serveWorker(
  home: Home,
  options: WorkerOptions,
  stop: AbortSignal,
): Promise<void> {
  checkFolder(options.workdir)
  const file = home.relayFile('credential.json')
  let credential = readRecord(file, Credential, console.error)
  if (!credential?.place)
    throw new Refusal(
      'not-found',
      'This machine is on no relay. On the console, run `muster relay init`, and add this machine as a host.',
    )
  const worker = new Worker(
    home,
    credential,
    credential.place,
    { ...options, workdir: realpathSync(options.workdir) },
    stop,
  )
  new Watches(() => {
    const latest = readRecord(file, Credential, console.error)
    if (isDeepStrictEqual(latest, credential)) return
    credential = latest
    if (latest?.place) worker.move(latest, latest.place)
  }).entry(file)
  if (!stop.aborted) await once(stop, 'abort')
  await worker.finish()
}
