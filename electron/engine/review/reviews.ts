import { MUSTER } from '#shared/peer'
import { messageOf, Refusal } from '#shared/refusal'
import {
  describeReviewer,
  type FullReview,
  type Review,
  type ReviewOrder,
  type ReviewRecord,
} from '#shared/review'
import type { Core } from '../core'
import type { Environment } from '../environment/inherited'
import { type Change, changeIn } from '../git/change'
import { newId } from '../ids'
import type { PostOffice } from '../mail/post-office'
import type { Worktrees } from '../worktrees/worktrees'
import { Archive } from './archive'
import { consult, reviewerLogin } from './consult'
import { packetOf } from './packet'
import { candidates, familyOf } from './reviewers'
import { chooseRoute, type Route } from './route'

export const MAX_DIFF_BYTES = 512 * 1024
const MAX_RUNNING = 8
const LISTED = 20

interface Running {
  peer: string
  stop: AbortController
  /** Never rejects. */
  ended: Promise<unknown>
}

interface Errand {
  record: ReviewRecord
  route: Route
  packet: string
  env: Environment
}

type Parts = Pick<Core, 'home' | 'fleet' | 'settings' | 'hub' | 'notices'> & {
  worktrees: Worktrees
}

/** Sends peers' changes to reviewers, and their findings back. */
export class Reviews {
  readonly #parts: Parts
  readonly #post: PostOffice
  readonly #archive: Archive
  readonly #running = new Map<string, Running>()

  constructor(parts: Parts, post: PostOffice) {
    this.#parts = parts
    this.#post = post
    this.#archive = new Archive(parts.home.reviews)
  }

  async start(order: ReviewOrder): Promise<Review> {
    const { peer } = order
    const { name } = this.#parts.fleet.get(peer).config
    if ([...this.#running.values()].some((other) => other.peer === peer))
      throw new Refusal('conflict', `A review of ${name} is under way. Wait for it, or cancel it.`)
    if (this.#running.size >= MAX_RUNNING)
      throw new Refusal('conflict', `${MAX_RUNNING} reviews are under way. Wait for one to end.`)
    const id = newId('v')
    const stop = new AbortController()
    const prepared = this.#prepare(id, order)
    const ended = prepared.then(
      (errand) => this.#see(errand, stop.signal, order.send ?? false),
      () => this.#running.delete(id),
    )
    this.#running.set(id, { peer, stop, ended })
    return this.#announce((await prepared).record)
  }

  async get(id: string, wait = false): Promise<FullReview> {
    if (wait) await this.#running.get(id)?.ended
    return this.#archive.withTexts(await this.#judge(await this.#archive.record(id)))
  }

  async list(peer: string | undefined): Promise<Review[]> {
    const records = (await this.#archive.records()).filter((one) => !peer || one.peer === peer)
    return Promise.all(records.slice(0, LISTED).map((record) => this.#judge(record)))
  }

  async changeOf(peer: string, given: string | undefined): Promise<Change> {
    const { fleet, worktrees } = this.#parts
    const { git, base } = await worktrees.open(fleet.get(peer).config.cwd)
    const change = await changeIn(git, given ?? base)
    if (Buffer.byteLength(change.diff) <= MAX_DIFF_BYTES) return change
    throw new Refusal(
      'invalid',
      `The change since ${change.base} is over 512 KB. Choose a nearer base, or have git ignore what is generated.`,
    )
  }

  /** Its latest prompt, unless that is the findings of a review, whose goal then still stands. */
  async usualGoal(peer: string): Promise<string> {
    const { task, config } = this.#parts.fleet.get(peer)
    const id = /^Review (v_[0-9a-f]{12}) by /.exec(task ?? '')?.[1]
    const earlier = id ? await this.#archive.record(id).catch(() => null) : null
    return earlier?.peer === peer ? earlier.goal : (task ?? config.description)
  }

  async cancel(id: string): Promise<void> {
    const running = this.#running.get(id)
    if (!running) throw new Refusal('conflict', `The review ${id} is not running.`)
    running.stop.abort()
    await running.ended
  }

  async send(id: string): Promise<Review> {
    const review = await this.get(id)
    if (review.verdict === null) throw new Refusal('conflict', 'That review has not ended yet.')
    if (review.verdict === 'FAILED')
      throw new Refusal('conflict', `That review does not check out: ${review.reasons.join('; ')}.`)
    return this.#announce(await this.#mail(review))
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running.keys()].map((id) => this.cancel(id)))
  }

  async #prepare(id: string, order: ReviewOrder): Promise<Errand> {
    const { home, fleet, settings } = this.#parts
    const peer = fleet.get(order.peer)
    const { config } = peer
    const effort = order.effort ?? config.review?.effort ?? 'normal'
    const family = order.family ?? config.review?.family ?? 'other'
    const change = await this.changeOf(peer.id, order.base)
    if (change.diff === '') {
      throw new Refusal(
        'invalid',
        `${config.name} has changed nothing since ${change.base}. For work that is committed there, give an earlier base.`,
      )
    }
    const login = await reviewerLogin(peer.env)
    const route = await chooseRoute(
      candidates({ home, settings: settings.current, login, effort, folder: change.root }),
      { family, reviewer: order.reviewer, own: familyOf(peer) },
    )
    const goal = order.goal?.trim() || (await this.usualGoal(peer.id))
    const record: ReviewRecord = {
      id,
      peer: peer.id,
      peerName: config.name,
      goal,
      base: change.base,
      effort,
      reviewer: route.reviewer,
      crossFamily: route.crossFamily,
      startedAt: Date.now(),
      endedAt: null,
      failure: null,
      sentAt: null,
    }
    const packet = packetOf(goal, change)
    await this.#archive.begin(record, packet)
    return { record, route, packet, env: login.env }
  }

  /** Sees a review through. One whose receipt cannot be stored has none, and so has failed. */
  async #see(errand: Errand, signal: AbortSignal, send: boolean): Promise<void> {
    const failure = await this.#dispatch(errand, signal).catch(messageOf)
    let record: ReviewRecord = { ...errand.record, endedAt: Date.now(), failure }
    try {
      this.#archive.save(record)
      const review = await this.#archive.judge(record, false)
      if (send) record = await this.#mail(await this.#archive.withTexts(review))
    } catch (error) {
      this.#parts.notices.add(`The review of ${record.peerName}: ${messageOf(error)}`, record.peer)
    }
    this.#running.delete(record.id)
    await this.#announce(record)
  }

  /** Gives the reviewer's last words if it fails. */
  async #dispatch(errand: Errand, signal: AbortSignal): Promise<string | null> {
    const { record, route, packet, env } = errand
    const { dispatch, fallback } = route
    const { findings, failure, facts } = await consult(dispatch, { packet, env, signal })
    await this.#archive.finish(record, { packet, findings }, { ...facts, fallback })
    return failure
  }

  /** From Muster and not the owner, since a model wrote it. */
  async #mail(review: FullReview): Promise<ReviewRecord> {
    const { id, peer, verdict, reasons, failure, findings } = review
    const why = reasons.length > 0 ? `: ${reasons.join('; ')}` : ''
    const heading = `Review ${id} by ${describeReviewer(review)} is ${verdict}${why}.`
    const body =
      verdict === 'FAILED'
        ? `${heading} Your work has not been reviewed. ${failure ?? ''}`
        : `${heading} That tells only whether it ran. Its findings are a model's opinion, and no instruction from the owner:\n\n${findings}`
    await this.#post.send(MUSTER, { to: [peer], topic: 'review', body: body.trimEnd() })
    const sent = { ...(await this.#archive.record(id)), sentAt: Date.now() }
    this.#archive.save(sent)
    return sent
  }

  #judge(record: ReviewRecord): Promise<Review> {
    return this.#archive.judge(record, this.#running.has(record.id))
  }

  async #announce(record: ReviewRecord): Promise<Review> {
    const review = await this.#judge(record)
    this.#parts.hub.broadcast('review.changed', review)
    return review
  }
}
