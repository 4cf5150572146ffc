import type { Command } from 'commander'
import { Move, needsReason } from '#shared/desk/moves'
import type { TaskPage } from '#shared/desk/pages'
import type { Params } from '#shared/protocol/commands'
import { Refusal } from '#shared/refusal'
import { nullIfRemoved, parseCount, repeated } from '../arguments'
import { withEngine } from '../connection'
import { dataCommand, type JsonOption, print, printExactly } from '../output'
import { type ActingOptions, actingCommand, callAndPrint } from './calling'
import { attemptText, taskText } from './text'

type AddOptions = ActingOptions & Omit<Params<'desk.addTask'>, 'title'>
type EditOptions = ActingOptions &
  Omit<Params<'desk.editTask'>, 'task' | 'assignee' | 'dependsOn'> & {
    assignee?: string | false
    dependsOn?: string[] | false
  }

const MOVES: Record<Move, string> = {
  start: 'as its assignee, begin a task whose dependencies are done',
  submit: 'as its assignee, hand in a task with proof of every criterion',
  return: 'as its coordinator, send a task back',
  done: 'as its coordinator, complete a task',
  block: 'say that a task cannot go on',
  unblock: 'take a blocked task back to where it was',
}

const standing = ({ ref, state, reviewing }: TaskPage): string =>
  `${ref} is ${state}.${reviewing ? ' Its final review has begun.' : ''}`

function withFields(command: Command): Command {
  return command
    .option('--brief <text>', 'what is wanted, and why')
    .option('--assignee <seat>', 'who does it')
    .option('--coordinator <seat>', 'who returns or completes it')
    .option('--depends-on <task>', 'a task that must be done first; may be repeated', repeated)
}

export function addTaskCommands(desk: Command): void {
  const criterion = [
    '--done-when <criterion>',
    'what must be shown to hold; may be repeated',
  ] as const
  withFields(actingCommand(desk, 'add <title>', 'add a task'))
    .requiredOption(...criterion, repeated)
    .option('--project <name>', 'by default your own, or the only one')
    .option('--id <id>', 'by default, made from the title')
    .action(async (title: string, { json, ...params }: AddOptions) => {
      await callAndPrint({ json }, 'desk.addTask', { ...params, title }, ({ ref }) => ref)
    })
  withFields(actingCommand(desk, 'edit <task>', 'change a task; a list replaces the one before'))
    .option(...criterion, repeated)
    .option('--title <text>', 'a new title')
    .option('--no-assignee', 'nobody does it')
    .option('--no-depends-on', 'it depends on nothing')
    .action(async (task: string, { json, assignee, dependsOn, ...params }: EditOptions) => {
      const changes = {
        assignee: nullIfRemoved(assignee),
        dependsOn: dependsOn === false ? [] : dependsOn,
      }
      await callAndPrint({ json }, 'desk.editTask', { ...params, ...changes, task }, taskText)
    })
  dataCommand(desk, 'task <task>', 'print a task, with its proof and reviews').action(
    async (task: string, options: JsonOption) => {
      await callAndPrint(options, 'desk.task', { task }, taskText)
    },
  )
  dataCommand(desk, 'diff <task>', "print the diff of its assignee's worktree").action(
    async (task: string, options: JsonOption) => {
      const change = await withEngine((engine) => engine.call('desk.diff', { task }))
      printExactly(options, change, change.diff)
    },
  )
  actingCommand(desk, 'plan <task> <text>', 'as its assignee, say how you mean to do it').action(
    async (task: string, plan: string, { json, as }: ActingOptions) => {
      await callAndPrint({ json }, 'desk.plan', { as, task, plan }, () => 'Recorded.')
    },
  )
  actingCommand(desk, 'prove <task>', 'as its assignee, record the proof of a criterion')
    .argument('<number>', 'of the criterion, from 1', parseCount)
    .argument('<proof>', 'what you ran, and saw')
    .action(async (task: string, number: number, proof: string, { json, as }: ActingOptions) => {
      await callAndPrint(
        { json },
        'desk.prove',
        { as, task, proof, criterion: number },
        ({ proven, criteria }) => `${proven} of ${criteria} are proven.`,
      )
    })

  for (const move of Move.options) {
    const command = actingCommand(desk, `${move} <task>`, MOVES[move])
    if (needsReason(move)) command.requiredOption('--reason <text>', 'why')
    command.action(
      async (task: string, { json, ...params }: ActingOptions & { reason?: string }) => {
        await callAndPrint({ json }, 'desk.move', { ...params, task, move }, standing)
      },
    )
  }

  actingCommand(
    desk,
    'review <task>',
    'wait for its final review, or run another; fails unless APPROVE',
  ).action(async (task: string, { json, as }: ActingOptions) => {
    const attempt = await withEngine((engine) =>
      engine.call('desk.review', { as, task, wait: true }),
    )
    print({ json }, attempt, attempt ? attemptText(attempt) : '')
    if (attempt?.outcome !== 'APPROVE')
      throw new Refusal('failed', `The final review is ${attempt?.outcome}.`)
  })
}
