import type { Board, FilledSeat, SeatPage, TaskPage } from '#shared/desk/pages'
import type { Seat, Task } from '#shared/desk/records'
import { judge } from './approval'
import type { FinalReviews } from './final-review'
import { isDesk } from './founding'
import { type Office, occupantOf } from './office'
import type { Records } from './records'
import { threadHeads, threadOf } from './threads'

/** So much of a seat's threads goes into its page, which an agent reads whole. */
const SHOWN = { threads: 10, posts: 10 }

/** The Desk's records, with what only this engine knows of them. */
export class Pages {
  readonly #office: Office
  readonly #reviews: FinalReviews

  constructor(office: Office, reviews: FinalReviews) {
    this.#office = office
    this.#reviews = reviews
  }

  board(records: Records): Board {
    const { dir, projects, problems } = records
    const models = records.entry('models')
    const settings = records.entry('desk')
    return {
      dir,
      projects,
      problems,
      exists: isDesk(dir),
      threads: threadHeads(records),
      models: models?.kind === 'models' ? models.value : [],
      executables: settings?.kind === 'settings' ? Object.keys(settings.value.executables) : [],
      seats: records.seats.map((seat) => this.filled(seat)),
      tasks: [...records.tasks.values()].map((task) => records.card(task)),
    }
  }

  filled(seat: Seat): FilledSeat {
    return { ...seat, peer: occupantOf(this.#office, seat.address)?.id ?? null }
  }

  async task(records: Records, task: Task): Promise<TaskPage> {
    const run = this.#reviews.running(task.ref)
    const attempts = records
      .attempts(task.ref)
      .attempts.filter(({ number }) => number !== run?.number)
    return {
      ...task,
      ...records.card(task),
      reviews: await Promise.all(attempts.map((attempt) => judge(records, attempt))),
      reviewing: run !== undefined,
      threads: threadHeads(records).filter((head) => head.task === task.ref),
    }
  }

  async seat(records: Records, seat: Seat): Promise<SeatPage> {
    const open = [...records.tasks.values()].filter(({ state }) => state !== 'done')
    const own = open.filter(({ assignee }) => assignee === seat.address)
    const threads = threadHeads(records).filter(
      ({ participants, task }) =>
        participants.includes(seat.address) || own.some(({ ref }) => ref === task),
    )
    return {
      ...this.filled(seat),
      problems: records.problems.filter(
        ({ file }) => file.startsWith(`work/${seat.project}/`) || file.startsWith('threads/'),
      ),
      tasks: await Promise.all(own.map((task) => this.task(records, task))),
      coordinates: open
        .filter(({ coordinator }) => coordinator === seat.address)
        .map((task) => records.card(task)),
      threads: threads
        .slice(0, SHOWN.threads)
        .map(({ id }) => threadOf(this.#office, records, id, SHOWN.posts)),
    }
  }
}
