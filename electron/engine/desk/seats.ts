import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { destinationOf } from '#adapters/edit-diff'
import {
  Address,
  describeUnknownRole,
  type Project,
  projectOf,
  type Seat,
} from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import type { Params } from '#shared/protocol/commands'
import { messageOf, Refusal } from '#shared/refusal'
import { withFullStop } from '#shared/visible-text'
import { listOf } from '#shared/wording'
import { FlagValue } from '#shared/words'
import { expandTilde } from '../home-root'
import type { Progress } from '../worktrees/worktrees'
import type { Actor } from './desk'
import { patchesOf } from './entries'
import { asOwner, type Office, occupantOf, requireCoordinator } from './office'
import { usableProject } from './projects'
import { type Records, stemOf, stems } from './records'

const REFUSED = 'Retirement was refused: '

interface Place {
  address: string
  worktree: string
  /** Null for a seat in the main checkout. */
  branch: string | null
  base: string | undefined
}

/** Fills in a role's templates, and refuses what would lead elsewhere than it should. */
function placeFor(project: Project, roleName: string, name: string | undefined): Place {
  const { repository, worktreeRoot, roles } = project
  const role = Object.hasOwn(roles, roleName) ? roles[roleName] : undefined
  if (!role) throw new Refusal('not-found', `${describeUnknownRole(project, roleName)}.`)
  const values = new Map(
    Object.entries({ name, project: project.name, repository, worktree_root: worktreeRoot }),
  )
  const filled = (template: string): string =>
    template.replace(/\{(\w+)\}/g, (whole, key: string) => {
      const value = values.get(key)
      if (value !== undefined) return value
      throw new Refusal(
        'invalid',
        key === 'name'
          ? `A ${roleName} seat needs a name.`
          : `The role ${roleName} has ${whole}, which means nothing.`,
      )
    })
  const address = filled(role.address)
  if (!Address.safeParse(address).success || projectOf(address) !== project.name)
    throw new Refusal(
      'invalid',
      `The role ${roleName} gives "${address}", which is no address in ${project.name}.`,
    )
  const worktree = resolve(repository, expandTilde(filled(role.worktree || '{repository}')))
  if (worktree === repository) return { address, worktree, branch: null, base: undefined }
  if (!worktree.startsWith(`${worktreeRoot}/`))
    throw new Refusal(
      'invalid',
      `The role ${roleName} gives ${worktree}, which is not in ${worktreeRoot}.`,
    )
  const branch = filled(role.branch ?? '')
  const base = role.base ? filled(role.base) : undefined
  if (![branch, base ?? branch].every((one) => FlagValue.safeParse(one).success))
    throw new Refusal(
      'invalid',
      `The role ${roleName} needs a branch and a base that do not start with "-".`,
    )
  return { address, worktree: destinationOf(worktree), branch, base }
}

export async function spawn(
  office: Office,
  actor: Actor,
  params: Params<'desk.spawn'>,
  progress: Progress,
): Promise<Seat> {
  const { role, name, purpose, setup } = params
  const records = await office.desk.read()
  requireCoordinator(records, actor, params.project, 'spawn a seat')
  if (setup && actor.name !== OWNER)
    throw new Refusal('forbidden', 'Only the owner accepts or skips a set-up script.')
  const project = usableProject(office, records, params.project)
  const { address, worktree, branch, base } = placeFor(project, role, name)
  const stem = stems.seat(address)
  if (records.entry(stem))
    throw new Refusal('conflict', `The Desk has a seat ${address}. Choose another name.`)
  const holder = records.seats.find(
    (seat) => branch && seat.project === project.name && seat.branch === branch && !seat.retired,
  )
  if (holder) throw new Refusal('conflict', `${branch} is the branch of ${holder.address}.`)
  // A set-up can take minutes, so the Desk is not locked meanwhile.
  const folder = branch
    ? await office.worktrees.make(
        project.repository,
        { branch, base, setup, path: worktree },
        progress,
      )
    : worktree
  const patches = patchesOf({ role, purpose, branch, worktree: folder })
  const amendment = { message: `Spawn ${address}`, writes: [{ stem, patches, create: true }] }
  return (await office.desk.change(actor, () => amendment)).seat(address)
}

export async function leaveCheckpoint({ desk }: Office, actor: Actor, text: string): Promise<Seat> {
  if (actor.name === OWNER)
    throw new Refusal('invalid', "A checkpoint is a seat's. Say whose, with --as.")
  const records = await desk.change(actor, (now) => ({
    message: `Leave a checkpoint of ${now.seat(actor.name).address}`,
    writes: [{ stem: stems.seat(actor.name), patches: patchesOf({ checkpoint: text }) }],
  }))
  return records.seat(actor.name)
}

/** A refusal is added to the seat's checkpoint, for whoever comes next. */
export async function retire(office: Office, actor: Actor, address: string): Promise<Seat> {
  let obstacle = undefined as string | null | undefined
  const changing = office.desk.change(actor, async (now) => {
    const seat = now.seat(address)
    requireCoordinator(now, actor, seat.project, 'retire a seat')
    if (seat.retired) throw new Refusal('conflict', `${address} is retired already.`)
    obstacle = await vacate(office, now, seat).catch(messageOf)
    const [kept = ''] = seat.checkpoint.split(REFUSED)
    const checkpoint = obstacle
      ? `${kept.trimEnd()}\n\n${REFUSED}${obstacle}`.trimStart()
      : kept.trimEnd()
    return {
      message: obstacle ? `Note why ${address} stays` : `Retire ${address}`,
      writes: [
        {
          stem: stems.seat(address),
          patches: patchesOf({ checkpoint, retired: obstacle ? undefined : true }),
        },
      ],
    }
  })
  const records = await changing.catch((error: unknown) => {
    if (obstacle !== null) throw error
    const state = `The peer and worktree of ${address} are removed, so retire it again.`
    throw new Refusal('failed', `${state} ${messageOf(error)}`)
  })
  if (obstacle)
    throw new Refusal('conflict', `${address} is not retired: ${withFullStop(obstacle)}`)
  return records.seat(address)
}

/** Ends its peer and removes its worktree, or gives the reason why not. */
async function vacate(
  office: Office,
  records: Records,
  { address, project, worktree }: Seat,
): Promise<string | null> {
  const { worktrees } = office
  const unread = records.problems.find(
    ({ file }) =>
      file.startsWith(`work/${project}/tasks/`) && records.entry(stemOf(file))?.kind === 'problem',
  )
  if (unread) return `${unread.file} cannot be read, and may be its task`
  const open = [...records.tasks.values()].filter(
    ({ state, assignee, coordinator }) =>
      state !== 'done' && [assignee, coordinator].includes(address),
  )
  if (open.length > 0) return `not all of its tasks are done: ${listOf(open.map(({ ref }) => ref))}`
  const peer = occupantOf(office, address)?.id
  if (worktree) {
    if (destinationOf(worktree) === destinationOf(records.project(project).repository))
      return 'it is the main checkout'
    const made = worktrees.register.at(destinationOf(worktree))
    if (!made && existsSync(worktree)) return `${worktree} is not a worktree that Muster made`
    const obstacle = made && (await worktrees.obstacleTo(made, peer))
    if (obstacle) return obstacle
  }
  if (peer) await asOwner(office, (engine) => engine.call('peer.remove', { peer }))
  // It looks again, since the peer could write until now.
  if (worktree && worktrees.register.at(destinationOf(worktree))) await worktrees.remove(worktree)
  return null
}
