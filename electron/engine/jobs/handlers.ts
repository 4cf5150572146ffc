import { isUtf8 } from 'node:buffer'
import { CONSOLE } from '#shared/host'
import { describeJobState, describeTask, Job, type JobRequest } from '#shared/job'
import { messageOf, Refusal } from '#shared/refusal'
import { excerpt } from '#shared/visible-text'
import type { Journal } from '../activity/journal'
import type { Inbox } from '../approvals/inbox'
import type { Core } from '../core'
import { newId } from '../ids'
import type { Outbox } from '../mail/outbox'
import type { PostOffice } from '../mail/post-office'
import type { Membership } from '../members/membership'
import type { Relay } from '../relay/relay'
import { JobBook, type JobRecord } from './book'
import { Foreman } from './foreman'
import { askOwnerAboutJobs } from './requests'
import { mailResults } from './results'

const MAX_ASKED_JOBS = 20

interface JobParts {
  membership: Membership
  relay: Relay
  inbox: Inbox
  journal: Journal
  post: PostOffice
  outbox: Outbox
}

function shown(job: JobRecord): Job {
  return Job.parse({
    ...job,
    task: job.task.type === 'write' ? { ...job.task, base64: '' } : job.task,
  })
}

export function serveJobs(core: Core, parts: JobParts): void {
  const { hub, home, fleet, notices } = core
  const { membership, relay, inbox, journal, post, outbox } = parts
  const book = new JobBook(home.jobs, notices.add)
  const foreman = new Foreman(book, relay, membership)
  const withdraw = askOwnerAboutJobs(book, inbox, () => !membership.isHost)
  const isThere = (peer: string): boolean => post.parties().some(({ id }) => id === peer)
  fleet.on('removed', withdraw)
  membership.on('changed', () => {
    for (const { peer, state } of book.all())
      if (peer && state === 'asking' && !isThere(peer.id)) withdraw(peer.id)
  })
  book.on('changed', (job, before) => {
    if (job.state === before?.state || job.state === 'asking') return
    const { id, state, since: at, peer, task } = job
    journal.add({
      key: `${id} ${state} ${at}`,
      at,
      kind: 'job',
      event: state,
      subject: id,
      otherPeer: null,
      peer: peer?.id ?? null,
      peerName: peer?.name ?? null,
      summary: excerpt(`${peer ? 'has a job that' : 'A job'} ${describeJobState(job)}`, 400),
      detail: excerpt(describeTask(task), 400),
    })
  })
  mailResults(core, book, post, isThere)

  const checkAsked = ({ peer, task }: JobRequest): void => {
    const asked = book.all().filter((job) => job.state === 'asking' && job.peer?.id === peer)
    if (asked.length >= MAX_ASKED_JOBS)
      throw new Refusal('conflict', `${MAX_ASKED_JOBS} of its jobs wait for the owner already.`)
    if (task.type === 'write' && !isUtf8(Buffer.from(task.base64, 'base64')))
      throw new Refusal('invalid', 'A peer may write only text, which the owner can read.')
  }
  const ask = async (request: JobRequest, name: string): Promise<JobRecord> => {
    const worker = membership.isHost
      ? request.worker
      : (await foreman.choose(request.worker, request.task)).name
    checkAsked(request)
    return book.add({ ...request, worker, peer: { id: request.peer, name }, state: 'asking' })
  }

  outbox.jobs = {
    unsent: () =>
      book
        .all()
        .flatMap(({ id, worker, task, repeatable, peer, state }) =>
          membership.isHost && peer && state === 'asking'
            ? { id, worker, task, repeatable, peer: peer.id }
            : [],
        ),
    sent(ids) {
      for (const job of book.all()) if (membership.isHost && ids.includes(job.id)) book.remove(job)
    },
    async take(from, request) {
      const party = membership.find(request.peer)
      if (membership.isHost || party?.host !== from || book.find(request.id)) return
      const name = `${from}/${party.name}`
      await ask(request, name).catch((error: unknown) => {
        const { id } = book.add({ ...request, peer: { id: party.id, name }, state: 'failed' })
        book.change(id, { reason: messageOf(error) })
      })
    },
  }

  hub.handle('worker.list', () => {
    membership.requireConsole()
    return foreman.workers()
  })
  hub.handle('job.list', () => book.all().reverse().map(shown))
  hub.handle('job.run', async (order, { caller }) => {
    const id = newId('j')
    if (caller.role === 'peer') {
      if (!relay.status) relay.require()
      const job = await ask({ ...order, id, peer: caller.peer }, fleet.get(caller.peer).config.name)
      if (membership.isHost) outbox.emit('due', CONSOLE)
      return shown(job)
    }
    membership.requireConsole()
    const { name: worker, serving } = await foreman.choose(order.worker, order.task)
    const job = book.add({ ...order, id, worker, peer: null, state: 'queued' })
    return { ...shown(job), away: !serving }
  })
  hub.handle('job.get', async ({ id, offset, wait }, { gone }) => {
    const isNews = (): boolean => book.get(id).state !== wait || book.outputSize(id) > offset
    while (!isNews() && !gone.aborted) {
      await new Promise<void>((resolve) => {
        const stir = (): void => {
          book.off('changed', stir).off('output', stir)
          gone.removeEventListener('abort', stir)
          resolve()
        }
        book.on('changed', stir).on('output', stir)
        gone.addEventListener('abort', stir)
      })
    }
    return { job: shown(book.get(id)), base64: book.output(id).subarray(offset).toString('base64') }
  })
}
