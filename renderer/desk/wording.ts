import type { Move } from '#shared/desk/moves'
import type { TaskState } from '#shared/desk/records'

export const STATES: Record<TaskState, string> = {
  todo: 'To do',
  in_progress: 'In progress',
  review: 'Review',
  blocked: 'Blocked',
  done: 'Done',
}

export const MOVE_LABELS: Record<Move, string> = {
  start: 'Start',
  submit: 'Submit',
  return: 'Return',
  done: 'Complete',
  block: 'Block',
  unblock: 'Unblock',
}

/** A seat or a task without its project, which the view shows already. */
export function shortName(name: string, project: string): string {
  return name.replace(new RegExp(`^${project}/|@${project}$`), '')
}
