import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Board } from '#shared/desk/pages'
import { projectOf } from '#shared/desk/records'
import { OWNER } from '#shared/peer'
import { IconButton } from '../controls/Button'
import { toastError } from '../state/toasts'
import { addProject, spawnSeat, writePost } from './forms'
import { SeatStanding } from './SeatStanding'
import { type Page, show, useDesk } from './store'
import { shortName } from './wording'

/** Of the threads, the latest are listed. A task's page has all of its own. */
const THREADS_LISTED = 30

export function Side({
  board,
  projects,
  name,
}: {
  board: Board
  projects: string[]
  name: string
}): ReactNode {
  const project = board.projects.find((one) => one.name === name)
  const seats = board.seats
    .filter((seat) => seat.project === name)
    .toSorted((a, b) => Number(a.retired) - Number(b.retired))
  const threads = board.threads.filter(({ participants }) => {
    const projects = participants.filter((party) => party !== OWNER).map(projectOf)
    return projects.length === 0 || projects.includes(name)
  })
  return (
    <nav className="desk-side" aria-label="Desk">
      <header className="view-header">
        <select
          className="input"
          aria-label="Project"
          value={name}
          onChange={(event) =>
            useDesk.setState({ project: event.target.value, page: { type: 'board' } })
          }
        >
          {projects.map((one) => (
            <option key={one}>{one}</option>
          ))}
        </select>
        <IconButton icon={Plus} label="New project" onClick={() => addProject()} />
      </header>
      <div className="desk-lists">
        <Row page={{ type: 'board' }}>Board</Row>
        <header>
          <h3 className="section-title spacer">Seats</h3>
          <IconButton
            icon={Plus}
            label="New seat"
            disabled={!project}
            onClick={() => project && spawnSeat(project).catch(toastError)}
          />
        </header>
        {seats.map(({ address, retired, worktree }) => (
          <Row key={address} page={{ type: 'seat', address }}>
            <span className="truncate spacer">{shortName(address, name)}</span>
            <SeatStanding
              labelled
              address={address}
              vacant={retired ? 'retired' : worktree ? 'empty' : 'headless'}
            />
          </Row>
        ))}
        {seats.length === 0 && (
          <p className="field-hint">A seat is a branch and a worktree that any agent can fill.</p>
        )}
        <header>
          <h3 className="section-title spacer">Threads</h3>
          <IconButton icon={Plus} label="New thread" onClick={() => writePost(name, {})} />
        </header>
        {threads.slice(0, THREADS_LISTED).map(({ id, subject, posts }) => (
          <Row key={id} page={{ type: 'thread', id }}>
            <span className="truncate spacer">{subject}</span>
            <span className="desk-standing">{posts}</span>
          </Row>
        ))}
      </div>
    </nav>
  )
}

function Row({ page, children }: { page: Page; children: ReactNode }): ReactNode {
  const current = useDesk((view) => JSON.stringify(view.page) === JSON.stringify(page))
  return (
    <button type="button" className="desk-row" aria-current={current} onClick={() => show(page)}>
      {children}
    </button>
  )
}
