import type { Approval } from '#shared/approval'
import { describeOutcome, remarkOf } from '#shared/audit'
import { describeTask } from '#shared/job'
import { Refusal } from '#shared/refusal'
import { excerpt } from '#shared/visible-text'
import type { Inbox } from '../approvals/inbox'
import type { JobBook, JobRecord } from './book'

const SUMMARY_LENGTH = 200

/** It runs on another machine than its peer, so no rule about that peer's folder can speak for it. */
function requestOf(job: JobRecord, peer: NonNullable<JobRecord['peer']>): Approval {
  const { id, task, worker, repeatable, askedAt } = job
  const content =
    task.type === 'write'
      ? `${describeTask(task)}, with:\n${Buffer.from(task.base64, 'base64')}`
      : describeTask(task)
  return {
    id: id.replace('j_', 'a_'),
    peer: peer.id,
    peerName: peer.name,
    sessionId: null,
    askedAt,
    kind: task.type === 'command' ? 'command' : 'tool',
    tool: `a worker's ${task.type}`,
    content,
    summary: excerpt(describeTask(task), SUMMARY_LENGTH),
    handling: 'owner-only',
    cwd: task.type === 'command' && task.cwd !== '.' ? `${worker}: ${task.cwd}` : `${worker}`,
    details: [
      `as a job on the worker ${worker}`,
      ...(repeatable ? ['again, if that worker dies'] : []),
    ],
    note: null,
    subagent: null,
    questions: [],
    options: [],
    paths: [],
    risks: [],
    expiresAt: null,
    deadline: null,
    outcome: null,
  }
}

/** A peer's job waits in the console's inbox, wherever the peer runs. So no host can approve one. */
export function askOwnerAboutJobs(
  book: JobBook,
  inbox: Inbox,
  isConsole: () => boolean,
): (peer: string) => void {
  const asking = (): { job: JobRecord; request: Approval }[] =>
    book
      .all()
      .flatMap((job) =>
        job.state === 'asking' && job.peer && isConsole()
          ? { job, request: requestOf(job, job.peer) }
          : [],
      )

  book.on('changed', (job, before) => {
    if (!before && job.state === 'asking' && job.peer && isConsole())
      inbox.tellOfAnnex(requestOf(job, job.peer))
  })
  inbox.addAnnex({
    pending: () => asking().map(({ request }) => request),
    async decide(request, ruling) {
      const found = asking().find((one) => one.request.id === request.id)
      if (!found) throw new Refusal('conflict', 'Too late: that request was already settled.')
      const outcome = { type: 'decided', ...ruling, at: Date.now() } as const
      const allowed = ruling.decision.verdict === 'allow'
      book.change(
        found.job.id,
        allowed ? { state: 'queued' } : { state: 'denied', reason: remarkOf(outcome) },
      )
      inbox.tellOfAnnex({ ...request, outcome })
      return { ...request, outcome }
    },
  })

  return (peer) => {
    for (const { job, request } of asking().filter((one) => one.request.peer === peer)) {
      const outcome = { type: 'withdrawn', at: Date.now() } as const
      book.change(job.id, { state: 'failed', reason: `it was ${describeOutcome(outcome)}` })
      inbox.tellOfAnnex({ ...request, outcome })
    }
  }
}
