import { useVirtualizer } from '@tanstack/react-virtual'
import { Plus } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { wordsOf } from '#shared/activity'
import type { Board, Card } from '#shared/desk/pages'
import type { TaskState } from '#shared/desk/records'
import { Button } from '../controls/Button'
import { editTask } from './forms'
import { SeatStanding } from './SeatStanding'
import { show, useDesk } from './store'
import { STATES, shortName } from './wording'

/** With the gap below it. */
const CARD_HEIGHT = 82

export function Columns({ board, name }: { board: Board; name: string }): ReactNode {
  const filter = useDesk((view) => view.filter)
  const words = wordsOf(filter)
  const cards = board.tasks
    .filter(({ project, ref, title, assignee }) => {
      const text = `${ref} ${title} ${assignee}`.toLowerCase()
      return project === name && words.every((word) => text.includes(word))
    })
    .toSorted((a, b) => Number(b.ready) - Number(a.ready))
  return (
    <section className="desk-page" aria-label="Board">
      <header className="view-header">
        <h2 className="spacer">Board</h2>
        <input
          className="input desk-filter"
          aria-label="Filter tasks"
          placeholder="Filter by title, id or assignee"
          value={filter}
          onChange={(event) => useDesk.setState({ filter: event.target.value })}
        />
        <Button icon={Plus} onClick={() => editTask(board, name)}>
          New task
        </Button>
      </header>
      <div className="desk-columns">
        {(Object.keys(STATES) as TaskState[]).map((state) => (
          <Column key={state} state={state} cards={cards.filter((card) => card.state === state)} />
        ))}
      </div>
    </section>
  )
}

function Column({ state, cards }: { state: TaskState; cards: Card[] }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const rows = useVirtualizer({
    count: cards.length,
    getScrollElement: () => element.current,
    estimateSize: () => CARD_HEIGHT,
    overscan: 3,
  })
  return (
    <section className="desk-column" aria-label={STATES[state]}>
      <h3 className="section-title">
        {STATES[state]} <span className="badge">{cards.length}</span>
      </h3>
      <div ref={element}>
        <div style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const card = cards[index]
            return card && <TaskCard key={card.ref} card={card} top={start} />
          })}
        </div>
      </div>
    </section>
  )
}

function TaskCard({ card, top }: { card: Card; top: number }): ReactNode {
  const { ref, project, title, assignee, ready, waitsFor, reason, proven, criteria, state } = card
  const waiting =
    state === 'todo' &&
    waitsFor.length > 0 &&
    `Waits for ${waitsFor.map((other) => shortName(other, project)).join(', ')}`
  return (
    <button
      type="button"
      className="desk-card"
      style={{ top }}
      title={title}
      onClick={() => show({ type: 'task', ref })}
    >
      <strong className="truncate">{title}</strong>
      <span className="desk-facts">
        <span className="truncate spacer">{waiting || reason || shortName(ref, project)}</span>
        {ready && <span className="desk-ready">Ready</span>}
      </span>
      <span className="desk-facts">
        <SeatStanding address={assignee} />
        <span className="truncate spacer">
          {assignee ? shortName(assignee, project) : 'Unassigned'}
        </span>
        <span title="Criteria with proof">
          {proven}/{criteria}
        </span>
      </span>
    </button>
  )
}
