import { MOVES, type Move, needsReason } from '#shared/desk/moves'
import type { Board, FilledSeat, TaskPage } from '#shared/desk/pages'
import type { Project } from '#shared/desk/records'
import { withoutTilde } from '#shared/paths'
import { OWNER } from '#shared/peer'
import { visibleText } from '#shared/visible-text'
import { engine } from '../bridge'
import type { FormField } from '../dialogs/FormDialog'
import { SetupOutput } from '../dialogs/SetupOutput'
import { waitsForOwner } from '../peers/actions'
import { useFleet } from '../state/fleet'
import { toastError } from '../state/toasts'
import { openDialog } from '../state/view'
import { show, useDesk } from './store'
import { MOVE_LABELS, shortName } from './wording'

function ask<K extends string>(
  title: string,
  verb: string,
  fields: Record<K, FormField>,
  submit: (values: Record<K, string>) => Promise<unknown>,
  onDone: () => void = () => {},
): void {
  openDialog({ type: 'form', title, verb, fields, submit, onDone, Extra: SetupOutput })
}

const lines = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || [])
const path = (text: string): string =>
  withoutTilde(text.trim(), useFleet.getState().engine?.userHome ?? '')
const listed = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean)
const optionsOf = (values: string[]): NonNullable<FormField['options']> =>
  [...new Set(values)].map((value) => ({ value, label: value }))

/** What only the assignee may do, the owner does in its name. */
const asAssignee = ({ assignee }: TaskPage): string | undefined =>
  assignee && assignee !== OWNER ? assignee : undefined

export function makeDesk({ dir }: Board, onDone?: () => void): void {
  const hint =
    'An empty folder, or a clone of a Desk. It is a git repository, apart from your code.'
  ask(
    'Make a Desk',
    'Make it',
    { dir: { label: 'Folder', initial: dir, hint } },
    (values) => engine.call('desk.init', { dir: path(values.dir) }),
    onDone,
  )
}

export function addProject(onDone?: () => void): void {
  const fields = {
    name: { label: 'Name', placeholder: 'shop' },
    repository: { label: 'Repository', placeholder: '~/code/shop' },
    review: {
      label: 'Final review',
      kind: 'switch',
      initial: 'on',
      hint: 'No task is done until the gates pass and a reviewer approves its commit.',
    },
    gates: {
      label: 'Gates',
      kind: 'lines',
      placeholder: 'npm test',
      hint: 'One command to a line. They run in the worktree, as you, without asking.',
    },
  } as const
  ask(
    'New project',
    'Add project',
    fields,
    async ({ name, repository, review, gates }) => {
      const params = {
        name: name.trim(),
        repository: path(repository),
        gates: lines(gates),
        finalReview: review !== '',
      }
      useDesk.setState({
        project: (await engine.call('desk.addProject', params)).name,
        page: { type: 'board' },
      })
    },
    onDone,
  )
}

export async function spawnSeat({ name: project, repository, roles }: Project): Promise<void> {
  const script = await engine.call('worktree.script', { repository })
  const named = Object.entries(roles).find(([, { address }]) => address.includes('{name}'))?.[0]
  const setup: Partial<Record<'setup', FormField>> = script
    ? {
        setup: {
          label: `Run ${script.file}`,
          kind: 'switch',
          initial: script.accepted ? 'on' : '',
          code: visibleText(script.text),
        },
      }
    : {}
  const fields = {
    name: {
      label: 'Name',
      placeholder: 'refunds',
      hint: 'It goes into the address, the branch and the folder.',
    },
    role: { label: 'Role', options: optionsOf(Object.keys(roles)), initial: named },
    purpose: { label: 'Purpose' },
    ...setup,
  }
  ask<string>('New seat', 'Spawn', fields, ({ name, role = '', purpose, setup: runs }) =>
    engine.call('desk.spawn', {
      project,
      role,
      purpose,
      name: name?.trim() || undefined,
      setup: runs ? script?.digest : 'skip',
    }),
  )
}

export function fillSeat(
  { address: seat, peer, model }: FilledSeat,
  { models, executables }: Board,
): void {
  const ids = [...models.flatMap(({ id, enabled }) => (enabled ? id : [])), ...executables]
  const usual = {
    value: '',
    label: model ? `As before: ${model}` : 'As advised, or else the strongest',
  }
  const hint = peer
    ? 'The peer in the seat is removed. The new one carries on from the Desk and the worktree.'
    : undefined
  const fields = {
    model: { label: 'Model', options: [usual, ...optionsOf(ids)], hint },
    trust: {
      label: 'Trust this folder',
      kind: 'switch' as const,
      hint: 'The agent applies the settings that it finds there, hooks included.',
    },
  }
  const verb = peer ? 'Replace' : 'Launch'
  ask(`${verb} ${seat}`, verb, fields, (values) =>
    engine
      .call('desk.launch', {
        seat,
        replace: peer !== null,
        model: values.model || undefined,
        trust: values.trust ? true : undefined,
      })
      .catch((error: unknown) => waitsForOwner(error) || Promise.reject(error)),
  )
}

export function editCheckpoint({ address, checkpoint }: FilledSeat): void {
  ask(
    `Checkpoint of ${address}`,
    'Save',
    { text: { label: 'Checkpoint', kind: 'lines', initial: checkpoint } },
    ({ text }) => engine.call('desk.checkpoint', { as: address, text }),
  )
}

export function retireSeat({ address: seat }: FilledSeat): void {
  openDialog({
    type: 'confirm',
    title: `Retire ${seat}?`,
    verb: 'Retire',
    consequence:
      'Its peer and its worktree are removed, if its tasks are done and its work is merged. Its branch stays.',
    proceed: () => void engine.call('desk.retire', { seat }).catch(toastError),
  })
}

export function editTask(board: Board, project: string, task?: TaskPage): void {
  const seats = board.seats
    .filter((seat) => seat.project === project && !seat.retired && seat.worktree)
    .map(({ address }) => address)
  const parties = (none: string, current?: string | null): NonNullable<FormField['options']> => [
    { value: '', label: none },
    ...optionsOf([...seats, OWNER, ...(current ? [current] : [])]),
  ]
  /** The criteria as they are, by the one line that each is shown as. */
  const criteria = new Map(
    task?.doneWhen.map(({ criterion }) => [lines(criterion).join(' '), criterion]),
  )
  const fields = {
    title: { label: 'Title', initial: task?.title },
    brief: { label: 'Brief', kind: 'lines' as const, initial: task?.brief },
    doneWhen: {
      label: 'Done when',
      kind: 'lines' as const,
      hint: 'One criterion to a line. Each will need proof.',
      initial: [...criteria.keys()].join('\n'),
    },
    assignee: {
      label: 'Assignee',
      options: parties('Nobody yet', task?.assignee),
      initial: task?.assignee ?? '',
    },
    coordinator: {
      label: 'Coordinator',
      // A task always has one, so the default is only for a new task.
      options: parties("The project's, or you", task?.coordinator).slice(task ? 1 : 0),
      initial: task?.coordinator,
    },
    dependsOn: {
      label: 'Depends on',
      hint: 'The ids of tasks, separated by commas.',
      initial: task?.dependsOn.map((ref) => shortName(ref, project)).join(', '),
    },
  }
  ask(
    task ? `Edit ${task.ref}` : 'New task',
    task ? 'Save' : 'Add task',
    fields,
    async (values) => {
      const read = {
        title: values.title.trim(),
        brief: values.brief,
        doneWhen: lines(values.doneWhen).map((line) => criteria.get(line) ?? line),
        assignee: values.assignee || null,
        coordinator: values.coordinator || undefined,
        dependsOn: listed(values.dependsOn),
      }
      if (!task)
        return show({
          type: 'task',
          ref: (await engine.call('desk.addTask', { ...read, project })).ref,
        })
      // Only what was changed, so that an edit made meanwhile stays.
      const changed = Object.entries(read).filter(
        ([key]) =>
          values[key as keyof typeof fields] !== (fields[key as keyof typeof fields].initial ?? ''),
      )
      await engine.call('desk.editTask', { ...Object.fromEntries(changed), task: task.ref })
    },
  )
}

export function moveTask(task: TaskPage, move: Move): void {
  const params = {
    task: task.ref,
    move,
    as: MOVES[move].by === 'assignee' ? asAssignee(task) : undefined,
  }
  if (!needsReason(move)) return void engine.call('desk.move', params).catch(toastError)
  const initial = move === 'return' ? task.reviews.at(-1)?.reasons : ''
  ask(
    `${MOVE_LABELS[move]} ${task.ref}`,
    MOVE_LABELS[move],
    { reason: { label: 'Reason', kind: 'lines', initial } },
    ({ reason }) => engine.call('desk.move', { ...params, reason }),
  )
}

export function prove(task: TaskPage, index: number): void {
  const { criterion: hint, proof: initial } = task.doneWhen[index] ?? {}
  ask(
    `Prove criterion ${index + 1}`,
    'Save',
    { proof: { label: 'Proof', kind: 'lines', hint, initial } },
    ({ proof }) =>
      engine.call('desk.prove', {
        task: task.ref,
        as: asAssignee(task),
        criterion: index + 1,
        proof,
      }),
  )
}

/** To a thread, or else as a new one, which is about the task if there is one. */
export function writePost(
  project: string,
  about: { thread?: string; answers?: string; task?: string },
): void {
  const fields = {
    ...(!about.thread && {
      subject: { label: 'Subject', placeholder: about.task && 'The task’s title' },
    }),
    body: { label: 'Message', kind: 'lines' as const },
    to: { label: 'Also to', hint: `Seats, separated by commas, or all@${project}.` },
    wants: { label: 'Ask for a result', kind: 'switch' as const },
  }
  ask<string>(
    about.thread ? 'Reply' : 'New thread',
    'Post',
    fields,
    async ({ subject, body = '', to = '', wants }) => {
      const { id } = await engine.call('desk.post', {
        ...about,
        body,
        to: listed(to),
        subject: subject?.trim() || undefined,
        wantsResult: Boolean(wants),
      })
      if (!about.task) show({ type: 'thread', id })
    },
  )
}
