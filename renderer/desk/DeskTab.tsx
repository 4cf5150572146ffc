import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Board } from '#shared/desk/pages'
import { describeProblem } from '#shared/desk/records'
import { Main } from '../app/Main'
import { Button } from '../controls/Button'
import { VisibleText } from '../controls/VisibleText'
import { Columns } from './Columns'
import { addProject, makeDesk } from './forms'
import { SeatView } from './SeatView'
import { Side } from './Side'
import { projectsOn, shownProject, useDesk, useDeskQuery } from './store'
import { TaskView } from './TaskView'
import { ThreadView } from './ThreadView'
import './desk.css'

export function DeskTab(): ReactNode {
  const { value: board, error } = useDeskQuery('board', (client) => client.call('desk.board', {}))
  const problems = [...(error ? [error] : []), ...(board?.problems.map(describeProblem) ?? [])]
  return (
    <Main>
      {problems.length > 0 && (
        <ul className="desk-problems" role="alert">
          {problems.map((problem) => (
            <li key={problem}>
              <VisibleText text={problem} />
            </li>
          ))}
        </ul>
      )}
      {board && <Desk board={board} />}
    </Main>
  )
}

function Desk({ board }: { board: Board }): ReactNode {
  const chosen = useDesk((view) => view.project)
  const page = useDesk((view) => view.page)
  const project = shownProject(board, chosen)
  if (!board.exists || !project) {
    return (
      <div className="placeholder">
        <p>
          {board.exists
            ? 'A project ties a repository to its seats, tasks and gates.'
            : 'The Desk gives each agent a seat in a worktree, and each task criteria that need proof.'}
        </p>
        <Button
          tone="primary"
          icon={Plus}
          onClick={() => (board.exists ? addProject() : makeDesk(board))}
        >
          {board.exists ? 'Add a project' : 'Make a Desk'}
        </Button>
      </div>
    )
  }
  return (
    <div className="desk">
      <Side board={board} projects={projectsOn(board)} name={project} />
      {page.type === 'board' && <Columns board={board} name={project} />}
      {page.type === 'task' && <TaskView key={page.ref} board={board} taskRef={page.ref} />}
      {page.type === 'seat' && <SeatView key={page.address} board={board} address={page.address} />}
      {page.type === 'thread' && <ThreadView id={page.id} project={project} />}
    </div>
  )
}
