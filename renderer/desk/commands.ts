import type { Board } from '#shared/desk/pages'
import { engine } from '../bridge'
import { toastError } from '../state/toasts'
import { showTab } from '../state/view'
import { addProject, editTask, makeDesk, spawnSeat } from './forms'
import { shownProject, useDesk } from './store'

/** If there is no Desk, it asks for one first. */
function withDesk(open: (board: Board) => unknown): void {
  showTab('desk')
  engine
    .call('desk.board', {})
    .then((board) => (board.exists ? open(board) : makeDesk(board, () => withDesk(open))))
    .catch(toastError)
}

/** And for a project, if there is none. */
function withProject(open: (board: Board, project: string) => unknown): void {
  withDesk((board) => {
    const project = shownProject(board, useDesk.getState().project)
    return project ? open(board, project) : addProject(() => withProject(open))
  })
}

export const deskCommands = {
  newTask: () => withProject(editTask),
  newSeat: () =>
    withProject(({ projects }, shown) => {
      const project = projects.find(({ name }) => name === shown)
      if (project) return spawnSeat(project)
      throw new Error(`The project file of ${shown} has a problem. Correct that first.`)
    }),
  newProject: () => withDesk(() => addProject()),
}
