import {
  coordinates,
  findCycle,
  type Move,
  needsReason,
  obstacleTo,
  stateAfter,
} from '#shared/desk/moves'
import type { Task } from '#shared/desk/records'
import { MUSTER, OWNER } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import { lackOfApproval } from './approval'
import type { Actor } from './desk'
import { type Patch, patchesOf } from './entries'
import type { FinalReviews } from './final-review'
import {
  COORDINATOR,
  homeProject,
  mailPartyOf,
  type Office,
  requireCoordinator,
  requireParty,
} from './office'
import { type Records, stems } from './records'
import { cleanCommit, spanOf, worktreeOf } from './work'

type Fields = Omit<Params<'desk.editTask'>, 'task' | 'as'>

/** What is done to tasks. Each method gives the task as it then is. */
export class Tasks {
  readonly #office: Office
  readonly #reviews: FinalReviews

  constructor(office: Office, reviews: FinalReviews) {
    this.#office = office
    this.#reviews = reviews
  }

  async add(
    actor: Actor,
    { id, project: given, as: _, ...fields }: Params<'desk.addTask'>,
  ): Promise<Task> {
    let ref = ''
    const records = await this.#office.desk.change(actor, (now) => {
      const only = now.projectNames.length === 1 ? now.projectNames[0] : undefined
      const name = given ?? homeProject(actor) ?? only
      if (!name) throw new Refusal('invalid', 'Say which project the task is in.')
      const project = now.project(name).name
      requireCoordinator(now, actor, project, 'add a task')
      ref = id ? `${project}/${id}` : freeRef(now, project, fields.title)
      const seat = now.seats.find(
        (one) => one.project === project && one.role === COORDINATOR && !one.retired,
      )
      const coordinator =
        fields.coordinator ?? (actor.name === OWNER ? (seat?.address ?? OWNER) : actor.name)
      const patches = [
        ...patchesFor(now, ref, { ...fields, coordinator }),
        ...patchesOf({ state: 'todo' }),
      ]
      return { message: `Add ${ref}`, writes: [{ stem: stems.task(ref), patches, create: true }] }
    })
    const task = records.task(ref)
    await this.#tell(actor, task.assignee, task, 'is assigned to you')
    return task
  }

  async edit(
    actor: Actor,
    { task: given, as: _, ...fields }: Params<'desk.editTask'>,
  ): Promise<Task> {
    const [before, task] = await this.#change(actor, given, 'Edit', (records, old) => {
      if (!coordinates(actor.name, old))
        throw new Refusal(
          'forbidden',
          `Only its coordinator, ${old.coordinator}, or the owner may edit ${old.ref}.`,
        )
      if (old.state === 'done')
        throw new Refusal('conflict', `${old.ref} is done. Add another task.`)
      return patchesFor(records, old.ref, fields)
    })
    if (task.assignee !== before.assignee)
      await this.#tell(actor, task.assignee, task, 'is assigned to you')
    return task
  }

  async plan(actor: Actor, given: string, plan: string): Promise<Task> {
    const [, task] = await this.#change(actor, given, 'Plan', (_, old) => {
      requireAtWork(actor, old)
      return patchesOf({ plan })
    })
    return task
  }

  async prove(
    actor: Actor,
    { task: given, criterion, proof }: Params<'desk.prove'>,
  ): Promise<Task> {
    const [, task] = await this.#change(
      actor,
      given,
      `Prove criterion ${criterion} of`,
      (_, old) => {
        requireAtWork(actor, old)
        if (criterion > old.doneWhen.length)
          throw new Refusal(
            'not-found',
            `${old.ref} has no criterion ${criterion}. It has ${old.doneWhen.length}.`,
          )
        return [[['done_when', criterion - 1, 'proof'], proof]]
      },
    )
    return task
  }

  async move(actor: Actor, given: string, move: Move, reason: string | undefined): Promise<Task> {
    if (needsReason(move) && !reason)
      throw new Refusal('invalid', `Give a reason to ${move} a task.`)
    const verb = move === 'done' ? 'complete' : move
    const [, task, records] = await this.#change(
      actor,
      given,
      verb.replace(/^./, (first) => first.toUpperCase()),
      async (now, old) => {
        const obstacle =
          obstacleTo(move, old, actor.name, now.card(old).waitsFor) ??
          (await this.#reviewObstacle(now, old, move))
        if (obstacle) throw new Refusal('conflict', `Cannot ${verb} ${old.ref}: ${obstacle}.`)
        const notes = await this.#notes(now, old, move, reason)
        return patchesOf({ state: stateAfter(move, old), ...notes })
      },
    )
    if (needsReason(move)) await this.#reviews.cancel(task.ref, `The task was ${move}ed.`)
    await this.#follow(actor, records, task, move)
    return task
  }

  /** The keys that a move sets beside the state. Null takes one out. */
  async #notes(
    records: Records,
    task: Task,
    move: Move,
    reason: string | undefined,
  ): Promise<Record<string, unknown>> {
    if (move === 'block') return { blocked_from: task.state, reason }
    if (move === 'unblock') return { blocked_from: null, reason: null }
    if (move === 'return') return { returned: reason }
    if (move === 'submit') return { returned: null }
    const span = await spanOf(this.#office, records, task)
    if (move === 'start') return { base_commit: span?.to }
    return { base_commit: span?.from, done_commit: span?.to }
  }

  async #reviewObstacle(records: Records, task: Task, move: Move): Promise<string | null> {
    if (!['submit', 'done'].includes(move) || !records.project(task.project).finalReview)
      return null
    if (this.#reviews.running(task.ref)) return 'its final review is under way'
    if (move === 'done') return lackOfApproval(this.#office, records, task)
    await cleanCommit(this.#office, worktreeOf(records, task))
    return null
  }

  /** Tells whoever is to act next. */
  async #follow(actor: Actor, records: Records, task: Task, move: Move): Promise<void> {
    const { assignee, coordinator, reason } = task
    if (move === 'submit' && records.project(task.project).finalReview)
      await this.#reviews.begin(records, task)
    else if (move === 'submit')
      await this.#tell(actor, coordinator, task, 'is submitted, for you to return or complete')
    else if (move === 'return')
      await this.#tell(actor, assignee, task, `is returned to you: ${reason}`)
    else if (move === 'unblock') await this.#tell(actor, assignee, task, 'is no longer blocked')
    else if (move === 'block')
      for (const party of new Set([assignee, coordinator]))
        await this.#tell(actor, party, task, `is blocked: ${reason}`)
    for (const other of move === 'done' ? records.tasks.values() : []) {
      if (other.dependsOn.includes(task.ref) && records.card(other).ready)
        await this.#tell(actor, other.assignee, other, 'is ready to start')
    }
  }

  async #change(
    actor: Actor,
    given: string,
    verb: string,
    patch: (records: Records, task: Task) => Patch[] | Promise<Patch[]>,
  ): Promise<[before: Task, after: Task, Records]> {
    let before: Task | undefined
    const records = await this.#office.desk.change(actor, async (now) => {
      before = now.task(given, homeProject(actor))
      const { ref } = before
      return {
        message: `${verb} ${ref}`,
        writes: [{ stem: stems.task(ref), patches: await patch(now, before) }],
      }
    })
    const after = records.task(before?.ref ?? given)
    return [before ?? after, after, records]
  }

  /** The change is on the Desk already, so mail that cannot be sent does not undo it. */
  async #tell(
    actor: Actor,
    party: string | null,
    { ref, title }: Task,
    news: string,
  ): Promise<void> {
    const to = party && party !== actor.name ? mailPartyOf(this.#office, party) : undefined
    const body = `By ${actor.name}: the task ${ref}, "${title}", ${news}`
    if (to)
      await this.#office.post.send(MUSTER, { to: [to], topic: ref, body }).catch(console.error)
  }
}

function requireAtWork({ name }: Actor, { ref, assignee, state }: Task): void {
  if (name !== assignee)
    throw new Refusal(
      'forbidden',
      `Only the assignee of ${ref}, ${assignee ?? 'once it has one'}, may do that.`,
    )
  if (state !== 'in_progress')
    throw new Refusal('conflict', `${ref} is ${state}, and not in_progress.`)
}

function freeRef(records: Records, project: string, title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ['task']
  const stem = `${project}/${words.slice(0, 5).join('-').slice(0, 50)}`
  let ref = stem
  for (let number = 2; records.entry(stems.task(ref)); number++) ref = `${stem}-${number}`
  return ref
}

function patchesFor(records: Records, ref: string, fields: Fields): Patch[] {
  const { title, brief, assignee, coordinator, doneWhen } = fields
  const [project = ''] = ref.split('/')
  for (const party of [assignee, coordinator]) if (party) requireParty(records, party)
  if (assignee && assignee !== OWNER && records.seat(assignee).project !== project)
    throw new Refusal('invalid', `${assignee} is a seat of another project than ${project}.`)
  const refs = fields.dependsOn && [
    ...new Set(fields.dependsOn.map((other) => records.task(other, project).ref)),
  ]
  const cycle =
    refs &&
    findCycle([ref], (one) => (one === ref ? refs : (records.tasks.get(one)?.dependsOn ?? [])))
  if (cycle) throw new Refusal('invalid', `Dependencies cannot form a cycle: ${cycle.join(' → ')}.`)
  return patchesOf({
    title,
    brief,
    coordinator,
    assignee,
    depends_on: refs?.map((other) =>
      other.startsWith(`${project}/`) ? other.slice(project.length + 1) : other,
    ),
    done_when: doneWhen && [...new Set(doneWhen)].map((criterion) => ({ criterion })),
  })
}
