import { Argument, type Command, Option } from 'commander'
import { TaskState } from '#shared/desk/records'
import type { Params } from '#shared/protocol/commands'
import { deskCommands } from '#shared/protocol/desk'
import { absolute, repeated } from '../arguments'
import { withEngine } from '../connection'
import { readInput } from '../input'
import { dataCommand, defaultCommand, type JsonOption, print, table } from '../output'
import { type ActingOptions, actingCommand, callAndPrint, warnOfProblems } from './calling'
import { addSeatCommands } from './seats'
import { addTaskCommands } from './tasks'
import { cardsText, threadText } from './text'

interface BoardOptions extends JsonOption {
  project?: string
  state?: TaskState
  ready?: boolean
}

interface ProjectOptions extends JsonOption {
  repository: string
  worktreeRoot?: string
  gate?: string[]
  finalReview?: boolean
}

type PostOptions = ActingOptions & Omit<Params<'desk.post'>, 'body'> & { bodyFile?: string }

export function addDeskCommands(program: Command): void {
  const desk = program
    .command('desk')
    .description('seats, tasks with proof, threads and final reviews')

  defaultCommand(desk, 'ls', 'list the tasks')
    .option('--project <name>', "only this project's")
    .addOption(new Option('--state <state>', 'only those in this state').choices(TaskState.options))
    .option('--ready', 'only those that can be started')
    .action(async ({ project, state, ready, json }: BoardOptions) => {
      const board = await withEngine((engine) => engine.call('desk.board', {}))
      const tasks = board.tasks.filter(
        (task) =>
          task.project === (project ?? task.project) &&
          task.state === (state ?? task.state) &&
          (task.ready || !ready),
      )
      const none = board.exists
        ? 'No tasks. Add one with: muster desk add'
        : 'There is no Desk. Make one with: muster desk init'
      warnOfProblems(board)
      print({ json }, { ...board, tasks }, tasks.length > 0 ? cardsText(tasks) : none)
    })

  dataCommand(desk, 'init [dir]', 'make a Desk, or take up the one in that folder').action(
    async (dir: string | undefined, options: JsonOption, command: Command) => {
      if (dir === '') command.error('error: the folder is empty')
      await callAndPrint(
        options,
        'desk.init',
        { dir: dir && absolute(dir) },
        (board) => `The Desk is in ${board.dir}.`,
      )
    },
  )

  dataCommand(desk, 'project <name>', 'add a project, with the roles coordinator and driver')
    .requiredOption('--repository <dir>', 'its main checkout')
    .option('--worktree-root <dir>', "where its seats' worktrees go")
    .option('--gate <command>', 'must pass before a final review; may be repeated', repeated)
    .option('--final-review', 'no task is done without an approval')
    .action(
      async (
        name: string,
        { repository, worktreeRoot, gate: gates, finalReview, json }: ProjectOptions,
      ) => {
        const params = {
          name,
          gates,
          finalReview,
          repository: absolute(repository),
          worktreeRoot: worktreeRoot && absolute(worktreeRoot),
        }
        await callAndPrint(
          { json },
          'desk.addProject',
          params,
          () => `${name} is added. Next: muster desk spawn ${name} driver NAME`,
        )
      },
    )

  addSeatCommands(desk)
  addTaskCommands(desk)

  dataCommand(desk, 'threads', 'list the threads, the latest first').action(
    async (options: JsonOption) => {
      const board = await withEngine((engine) => engine.call('desk.board', {}))
      const { threads } = board
      warnOfProblems(board)
      const rows = threads.map(({ id, task, posts, subject }) => [
        id,
        task ?? '-',
        `${posts}`,
        subject,
      ])
      print(options, threads, table(['THREAD', 'TASK', 'POSTS', ''], rows, 'No threads.'))
    },
  )
  dataCommand(desk, 'thread <id>', 'print a thread').action(
    async (thread: string, options: JsonOption) => {
      await callAndPrint(options, 'desk.thread', { thread }, threadText)
    },
  )
  actingCommand(desk, 'post', 'post from standard input to a thread, or begin one')
    .option('--thread <id>', 'the thread to post to')
    .option('--subject <text>', "a new thread's")
    .option('--task <task>', 'what a new thread is about; its assignee and coordinator take part')
    .option(
      '--to <party>',
      'a seat, owner or all@PROJECT that takes part; may be repeated',
      repeated,
    )
    .option('--wants-result', 'each who gets it owes a result')
    .option('--answers <post>', 'this is the result of that post')
    .option('--key <key>', 'posting again with the same key stores nothing more')
    .option('--body-file <file>', 'take the text from this file')
    .action(async ({ json, bodyFile, ...params }: PostOptions) => {
      const body = await readInput(bodyFile, 'message')
      await callAndPrint(
        { json },
        'desk.post',
        { ...params, body },
        ({ id }) => `Posted to thread ${id}.`,
      )
    })

  dataCommand(desk, 'advise', 'ask the cheapest model; it changes nothing')
    .addArgument(
      new Argument('<question>').choices(deskCommands['desk.advise'].params.shape.question.options),
    )
    .argument('<subject>', 'a seat for model, and otherwise a task')
    .argument('[action]', 'for focus-check, what you think of doing')
    .action(
      async (
        question: Params<'desk.advise'>['question'],
        subject: string,
        action: string | undefined,
        options: JsonOption,
      ) => {
        const about = question === 'model' ? { seat: subject } : { task: subject }
        await callAndPrint(
          options,
          'desk.advise',
          { question, action, ...about },
          ({ answer, reason }) => [answer ?? 'No advice.', reason].flat().join('\n'),
        )
      },
    )
}
