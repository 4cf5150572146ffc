import type { McpServer } from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { Params } from '#shared/protocol/commands'
import { deskCommands } from '#shared/protocol/desk'
import { asJson, type ToolUser } from './tools'

type Name = keyof typeof deskCommands

/** Each is the command of that name. Agents keep the tools that they were launched with, so these only grow. */
const TOOLS: [tool: string, Name, description: string][] = [
  [
    'desk_seat',
    'desk.seat',
    'Read your seat, or another: its checkpoint, open tasks and latest threads.',
  ],
  ['desk_board', 'desk.board', 'List the projects, models, seats and the tasks that are not done.'],
  ['desk_task', 'desk.task', 'Read a task, with its criteria, proof and final reviews.'],
  ['desk_diff', 'desk.diff', "Read the diff of a task's worktree."],
  [
    'desk_checkpoint',
    'desk.checkpoint',
    'Replace your checkpoint: what is done, and what is next. Keep it short.',
  ],
  ['desk_plan', 'desk.plan', 'Write down how you mean to do your task. Its reviewer reads this.'],
  [
    'desk_prove',
    'desk.prove',
    'Record the proof of one criterion of your task: what you ran, and saw.',
  ],
  [
    'desk_move',
    'desk.move',
    'The assignee may start and submit a task, the coordinator return it or mark it done, and either block or unblock it. To return or block needs a reason. The result of a final review comes as mail.',
  ],
  ['desk_thread', 'desk.thread', 'Read a whole thread.'],
  [
    'desk_post',
    'desk.post',
    'Post to a thread, or begin one with a subject or a task. Those who take part get it as mail.',
  ],
  [
    'desk_advise',
    'desk.advise',
    'Ask a cheap model: which model a seat needs, the surface of a review, the likely files of a task (scout), or whether an action is needed for it (focus-check). It decides nothing.',
  ],
  ['desk_add_task', 'desk.addTask', 'For a coordinator: add a task.'],
  ['desk_edit_task', 'desk.editTask', "For a task's coordinator: change or assign it."],
  [
    'desk_review',
    'desk.review',
    "For a task's coordinator: have its final review run again. The result comes as mail.",
  ],
  ['desk_spawn', 'desk.spawn', 'For a coordinator: make a seat, and its worktree, from a role.'],
  [
    'desk_launch',
    'desk.launch',
    'For a coordinator: start an agent in a seat, or replace the one in it.',
  ],
  ['desk_retire', 'desk.retire', 'For a coordinator: retire a seat whose work is done and merged.'],
]

/** For the owner, or for the bridge to fill in. */
const NOT_OFFERED = ['as', 'key', 'wait', 'trust', 'setup']

/** So many tasks of the board are listed, so that it does not fill the reader's context. */
const LISTED = 200

export function registerDeskTools(server: McpServer, { engine, key }: ToolUser): void {
  const answer = async (name: Name, input: object): Promise<unknown> => {
    if (name !== 'desk.board') return engine.call(name, { ...input, key } as Params<Name>)
    const { tasks, threads: _, ...board } = await engine.call(name, {})
    const open = tasks.filter(({ state }) => state !== 'done')
    return { ...board, tasks: open.slice(0, LISTED), more_tasks: Math.max(0, open.length - LISTED) }
  }
  for (const [tool, name, description] of TOOLS) {
    const fields = Object.entries(deskCommands[name].params.shape).filter(
      ([field]) => !NOT_OFFERED.includes(field),
    )
    server.registerTool(
      tool,
      { description, inputSchema: z.object(Object.fromEntries(fields)) },
      async (input) => asJson(await answer(name, input)),
    )
  }
}
