import { destinationOf } from '#adapters/edit-diff'
import { coordinates } from '#shared/desk/moves'
import type { TaskPage } from '#shared/desk/pages'
import type { Task } from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import { Refusal } from '#shared/refusal'
import type { Core } from '../core'
import type { Connection } from '../server/hub'
import { adviseModel, adviseSurface, checkFocus, scout } from './advisor'
import { type Actor, Desk } from './desk'
import { Filling } from './filling'
import { FinalReviews } from './final-review'
import { actorOf, homeProject, type Office } from './office'
import { Pages } from './pages'
import { addProject } from './projects'
import type { Records } from './records'
import { leaveCheckpoint, retire, spawn } from './seats'
import { Tasks } from './tasks'
import { addPost, threadOf } from './threads'
import { changeOf } from './work'

export function serveDesk(core: Core, parts: Pick<Office, 'post' | 'worktrees'>): void {
  const { hub, fleet } = core
  const desk = new Desk(core.home, () => hub.broadcast('desk.changed', {}))
  const office: Office = { ...core, ...parts, desk }
  const reviews = new FinalReviews(office)
  const tasks = new Tasks(office, reviews)
  const pages = new Pages(office, reviews)
  const filling = new Filling(office)
  core.onClose(() => desk.close())
  core.onClose(() => reviews.close())

  const actor = ({ caller }: Connection, as?: string): Actor => actorOf(office, caller, as)
  /** Only the owner and seats may read. */
  const read = async (connection: Connection): Promise<Records> => actor(connection) && desk.read()
  const taskIn = async (connection: Connection, given: string): Promise<[Records, Task]> => {
    const records = await read(connection)
    return [records, records.task(given, homeProject(actor(connection)))]
  }
  const page = async (changing: Promise<Task>): Promise<TaskPage> => {
    const task = await changing
    return pages.task(await desk.read(), task)
  }

  hub.handle('desk.init', async ({ dir }, connection) => {
    const seated = fleet.all().find(({ seat }) => seat)
    if (seated && dir && destinationOf(dir) !== desk.dir)
      throw new Refusal(
        'conflict',
        `${seated.config.name} fills a seat of the Desk in ${desk.dir}. Remove it first.`,
      )
    await desk.init(dir, actor(connection))
    return pages.board(await desk.read())
  })
  hub.handle('desk.board', async (_, connection) => pages.board(await read(connection)))
  hub.handle('desk.addProject', (params, connection) =>
    addProject(office, actor(connection), params),
  )

  hub.handle('desk.seat', async ({ seat }, connection) => {
    const address = seat ?? actor(connection).name
    if (address === OWNER) throw new Refusal('invalid', 'Say which seat.')
    const records = await read(connection)
    return pages.seat(records, records.seat(address))
  })
  hub.handle('desk.spawn', async (params, connection) => {
    const onOutput = (text: string): void => hub.tell(connection, 'worktree.output', { text })
    return pages.filled(
      await spawn(office, actor(connection), params, { onOutput, signal: connection.gone }),
    )
  })
  hub.handle('desk.launch', async (params, connection) =>
    pages.filled(await filling.launch(actor(connection), params)),
  )
  hub.handle('desk.retire', async ({ seat }, connection) =>
    pages.filled(await retire(office, actor(connection), seat)),
  )
  hub.handle('desk.checkpoint', async ({ as, text }, connection) =>
    pages.filled(await leaveCheckpoint(office, actor(connection, as), text)),
  )

  hub.handle('desk.task', async ({ task }, connection) =>
    pages.task(...(await taskIn(connection, task))),
  )
  hub.handle('desk.addTask', (params, connection) =>
    page(tasks.add(actor(connection, params.as), params)),
  )
  hub.handle('desk.editTask', (params, connection) =>
    page(tasks.edit(actor(connection, params.as), params)),
  )
  hub.handle('desk.plan', ({ as, task, plan }, connection) =>
    page(tasks.plan(actor(connection, as), task, plan)),
  )
  hub.handle('desk.prove', (params, connection) =>
    page(tasks.prove(actor(connection, params.as), params)),
  )
  hub.handle('desk.move', ({ as, task, move, reason }, connection) =>
    page(tasks.move(actor(connection, as), task, move, reason)),
  )
  hub.handle('desk.review', async ({ as, task: given, wait }, connection) => {
    const [records, task] = await taskIn(connection, given)
    // An assignee that could ask again would ask until it was approved.
    if (!coordinates(actor(connection, as).name, task))
      throw new Refusal(
        'forbidden',
        `Only its coordinator, ${task.coordinator}, or the owner may have ${task.ref} reviewed again.`,
      )
    if (!reviews.running(task.ref)) await reviews.begin(records, task)
    return (wait && reviews.running(task.ref)?.ended) || null
  })
  hub.handle('desk.diff', async ({ task }, connection) => {
    const { root: _, ...change } = await changeOf(office, ...(await taskIn(connection, task)))
    return change
  })

  hub.handle('desk.thread', async ({ thread }, connection) =>
    threadOf(office, await read(connection), thread),
  )
  hub.handle('desk.post', (params, connection) => {
    const { caller } = connection
    return addPost(
      office,
      actor(connection, params.as),
      caller.role === 'peer' ? caller.peer : OWNER,
      params,
    )
  })

  hub.handle('desk.advise', async ({ question, seat, task: given, action }, connection) => {
    if (question === 'model') {
      const records = await read(connection)
      if (seat) return adviseModel(office, records, records.seat(seat))
      throw new Refusal('invalid', 'Say which seat.')
    }
    if (!given) throw new Refusal('invalid', 'Say which task.')
    const [records, task] = await taskIn(connection, given)
    if (question === 'surface') return adviseSurface(office, records, task)
    if (question === 'scout') return scout(office, records, task)
    if (action?.trim()) return checkFocus(office, records, task, action)
    throw new Refusal('invalid', 'Say which action to check.')
  })
}
