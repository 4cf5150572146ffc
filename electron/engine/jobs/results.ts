import { chore } from '#shared/chore'
import { describeJobState, describeTask, isOver } from '#shared/job'
import { MUSTER } from '#shared/peer'
import { plainOutput } from '#shared/visible-text'
import type { Core } from '../core'
import type { PostOffice } from '../mail/post-office'
import type { JobBook } from './book'

/** Of a job's output, its peer is mailed so much of the end. */
const MAILED_BYTES = 24 * 1024

/** Mails each peer how its job has ended, also if that was before this engine began. */
export function mailResults(
  { onClose }: Core,
  book: JobBook,
  post: PostOffice,
  isThere: (peer: string) => boolean,
): void {
  let working = true
  onClose(() => {
    working = false
  })
  const tell = chore(
    async () => {
      for (const job of book.all()) {
        const { id, peer, told, task, state } = job
        if (!working || !peer || told || !isOver(job)) continue
        const output = book.output(id)
        const tail = plainOutput(output.subarray(-MAILED_BYTES).toString()).trimEnd()
        const cut =
          output.length > MAILED_BYTES
            ? `The last ${MAILED_BYTES / 1024} KB of its output:`
            : 'Its output:'
        const lines = [
          `Your job ${id} ${describeJobState(job)}`,
          describeTask(task),
          ...(tail ? [cut, tail] : []),
        ]
        if (isThere(peer.id))
          await post.send(MUSTER, {
            to: [peer.id],
            topic: 'job',
            body: lines.join('\n'),
            key: `${id} ${state}`,
          })
        if (book.find(id)?.state === state) book.change(id, { told: true })
      }
    },
    () => working,
  )
  book.on('changed', tell)
  tell()
}
