import { randomUUID } from 'node:crypto'
import { sha256 } from '#adapters/sha256'
import type { Thread, ThreadHead } from '#shared/desk/pages'
import { Party, type Post } from '#shared/desk/records'
import type { Heading } from '#shared/message'
import { OWNER } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import type { Actor } from './desk'
import { patchesOf } from './entries'
import { homeProject, mailPartyOf, type Office, requireParty } from './office'
import { type Records, stems } from './records'

const mailKey = ({ id }: Post): string => `desk ${id}`

/** The mail that announced a post, if this machine sent it. */
function copiesOf(office: Office, post: Post): Heading[] {
  return post.sentAs ? office.post.sentWith(post.sentAs, mailKey(post)) : []
}

function postsOf({ threads }: Records, id: string): Post[] {
  const posts = threads.get(id)
  if (posts) return posts
  throw new Refusal(
    'not-found',
    `The Desk has no thread ${id}. List them with: muster desk threads`,
  )
}

/** Posts from two machines may each have added someone. */
function headOf(id: string, posts: Post[]): ThreadHead {
  const participants = [...new Set(posts.flatMap((post) => post.participants))]
  const { subject = '', task = null } = posts[0] ?? {}
  return { id, subject, task, participants, posts: posts.length, at: posts.at(-1)?.at ?? 0 }
}

/** The latest first. */
export function threadHeads({ threads }: Records): ThreadHead[] {
  return [...threads].map(([id, posts]) => headOf(id, posts)).sort((a, b) => b.at - a.at)
}

export function threadOf(office: Office, records: Records, id: string, last = Infinity): Thread {
  const posts = postsOf(records, id)
    .slice(-last)
    .map((post) => {
      const receipts = copiesOf(office, post).map(({ to, status, wantsResult, answeredBy }) => ({
        to,
        status,
        resultDue: wantsResult && answeredBy === null,
      }))
      return { ...post, receipts }
    })
  return { id, posts }
}

/** `sender` is the caller's party in the mail. */
export async function addPost(
  office: Office,
  actor: Actor,
  sender: string,
  params: Params<'desk.post'>,
): Promise<Thread> {
  const { body, key, wantsResult, answers } = params
  const id = sha256(`${sender} ${key ?? randomUUID()}`).slice(0, 12)
  const records = await office.desk.change(actor, (now) => {
    if (now.entry(stems.post(id))) return null
    const answered = answers ? now.entry(stems.post(answers)) : undefined
    if (answers && answered?.kind !== 'post')
      throw new Refusal('not-found', `The Desk has no post ${answers}.`)
    const thread = answered?.kind === 'post' ? answered.value.thread : params.thread
    const head = thread ? headOf(thread, postsOf(now, thread)) : null
    requireParty(now, actor.name)
    const task = head
      ? now.tasks.get(head.task ?? '')
      : params.task
        ? now.task(params.task, homeProject(actor))
        : undefined
    const subject = head?.subject ?? params.subject ?? task?.title
    if (!subject) throw new Refusal('invalid', 'A new thread needs a subject, or a task.')
    const joining = [
      actor.name,
      task?.assignee ?? [],
      task?.coordinator ?? [],
      ...(params.to ?? []).map((given) => partiesIn(now, given)),
    ]
    const fields = {
      thread: thread ?? id,
      subject,
      task: head ? head.task : task?.ref,
      from: actor.name,
      // After the one before it, whatever the clocks say.
      at: new Date(Math.max(Date.now(), (head?.at ?? 0) + 1)).toISOString(),
      participants: [...new Set([...(head?.participants ?? []), ...joining.flat()])],
      wants_result: wantsResult || undefined,
      answers,
      sent_as: sender,
      body,
    }
    return {
      message: `Post to ${subject}`,
      writes: [{ stem: stems.post(id), create: true, patches: patchesOf(fields) }],
    }
  })
  const entry = records.entry(stems.post(id))
  if (entry?.kind !== 'post') throw new Refusal('failed', `The post ${id} cannot be read back.`)
  await announce(office, records, entry.value, sender)
  return threadOf(office, records, entry.value.thread)
}

function partiesIn(records: Records, given: string): string[] {
  if (given.startsWith('all@')) {
    const { name } = records.project(given.slice(4))
    return records.seats.flatMap(({ project, address, retired, worktree }) =>
      project === name && worktree && !retired ? address : [],
    )
  }
  requireParty(records, parseOrRefuse(Party, given))
  return [given]
}

/** A seat that nobody fills gets no mail. Whoever fills it reads the thread. */
async function announce(
  office: Office,
  records: Records,
  post: Post,
  sender: string,
): Promise<void> {
  const { id, thread, subject, from, participants, wantsResult } = post
  const to = participants
    .flatMap((party) => (party === from ? [] : (mailPartyOf(office, party) ?? [])))
    .filter((party) => party !== sender)
  if (to.length === 0) return
  const asked = post.answers ? records.entry(stems.post(post.answers)) : undefined
  const copies = asked?.kind === 'post' ? copiesOf(office, asked.value) : []
  const answers = copies.find((copy) => copy.recipient === sender && to.includes(copy.sender))?.id
  const reply = `Reply on the Desk, with desk_post or \`muster desk post\`, to thread ${thread}${wantsResult ? `, with answers ${id}` : ''}.`
  const body = `Post ${id}${from === OWNER ? '' : ` by ${from}`}. ${reply}\n\n${post.body}`
  await office.post.send(sender, {
    to,
    body,
    topic: subject,
    wantsResult,
    answers,
    key: mailKey(post),
  })
}
