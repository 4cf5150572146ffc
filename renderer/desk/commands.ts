import type { Board } from '#shared/desk/pages'
import { engine } from '../bridge'
import { showTab } from '../state/view'
import { addProject, editTask, makeDesk, spawnSeat } from './forms'
import { shownProject, useDesk } from './store'

/** Without a Desk or a project, it asks for the one that is missing. */
async function inShownProject(open: (board: Board, project: string) => unknown): Promise<void> {
  showTab('desk')
  const board = await engine.call('desk.board', {})
  const project = shownProject(board, useDesk.getState().project)
  if (!board.exists) makeDesk(board)
  else if (!project) addProject()
  else await open(board, project)
}

export const deskCommands = {
  newTask: () => inShownProject(editTask),
  newSeat: () =>
    inShownProject(({ projects }, shown) => {
      const project = projects.find(({ name }) => name === shown)
      if (!project)
        throw new Error(`The project file of ${shown} has a problem. Correct that first.`)
      return spawnSeat(project)
    }),
  newProject: () => inShownProject(addProject),
}
