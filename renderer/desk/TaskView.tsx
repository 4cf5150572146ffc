import { Circle, CircleCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MOVES, Move, needsReason } from '#shared/desk/moves'
import type { Board, TaskPage } from '#shared/desk/pages'
import { engine } from '../bridge'
import { ChangeView } from '../changes/ChangeView'
import { Button } from '../controls/Button'
import { useQuery } from '../state/query'
import { toastError } from '../state/toasts'
import { zoomIn } from '../state/view'
import { Advisor } from './Advisor'
import { AttemptView } from './AttemptView'
import { editTask, moveTask, prove, writePost } from './forms'
import { PageFrame, Part, TaskLinks, Words } from './parts'
import { SeatStanding, useOccupant } from './SeatStanding'
import { useDeskQuery } from './store'
import { Posts } from './ThreadView'
import { MOVE_LABELS, STATES } from './wording'

export function TaskView({ board, taskRef }: { board: Board; taskRef: string }): ReactNode {
  const { value: task, error } = useDeskQuery(taskRef, (client) =>
    client.call('desk.task', { task: taskRef }),
  )
  const actions = task && task.state !== 'done' && (
    <>
      <Button onClick={() => editTask(board, task.project, task)}>Edit…</Button>
      {Move.options
        .filter((move) => MOVES[move].from.includes(task.state))
        .map((move) => (
          <Button
            key={move}
            tone={needsReason(move) ? 'plain' : 'primary'}
            onClick={() => moveTask(task, move)}
          >
            {MOVE_LABELS[move]}
            {needsReason(move) && '…'}
          </Button>
        ))}
    </>
  )
  return (
    <PageFrame label="Task" title={task?.title ?? taskRef} error={error} actions={actions}>
      {task && <Sheet task={task} board={board} />}
    </PageFrame>
  )
}

function Sheet({ task, board }: { task: TaskPage; board: Board }): ReactNode {
  const {
    ref,
    project,
    state,
    assignee,
    coordinator,
    reason,
    brief,
    plan,
    dependsOn,
    reviews,
    threads,
  } = task
  const [action, setAction] = useState('')
  const dependants = board.tasks
    .filter((other) => other.dependsOn.includes(ref))
    .map((other) => other.ref)
  const reviewed = board.projects.find(({ name }) => name === project)?.finalReview
  const again = state === 'review' && !task.reviewing && (
    <Button onClick={() => engine.call('desk.review', { task: ref }).catch(toastError)}>
      Review again
    </Button>
  )
  return (
    <>
      <p className="desk-facts" role="status">
        <span className="badge">{STATES[state]}</span>
        {task.ready && <span className="desk-ready">Ready</span>}
        <span className="mono">{ref}</span> · <SeatStanding address={assignee} />{' '}
        {assignee ?? 'Unassigned'} · coordinated by {coordinator}
      </p>
      {reason && (
        <Part title={state === 'blocked' ? 'Blocked because' : 'Returned because'}>
          <Words text={reason} />
        </Part>
      )}
      {brief && (
        <Part title="Brief">
          <Words text={brief} />
        </Part>
      )}
      <Criteria task={task} />
      {plan && (
        <Part title="Plan">
          <Words text={plan} />
        </Part>
      )}
      {dependsOn.length > 0 && (
        <Part title="Depends on">
          <TaskLinks refs={dependsOn} cards={board.tasks} />
        </Part>
      )}
      {dependants.length > 0 && (
        <Part title="Needed by">
          <TaskLinks refs={dependants} cards={board.tasks} />
        </Part>
      )}
      {(reviewed || reviews.length > 0) && (
        <Part title="Final reviews" action={reviewed && again}>
          {task.reviewing && <p className="muted">The gates and then the reviewer are running.</p>}
          {reviews.toReversed().map((attempt, index) => (
            <AttemptView key={attempt.number} attempt={attempt} latest={index === 0} />
          ))}
          {reviews.length === 0 && !task.reviewing && (
            <p className="muted">One begins when the task is submitted.</p>
          )}
        </Part>
      )}
      <Part
        title="Threads"
        action={<Button onClick={() => writePost(project, { task: ref })}>New thread…</Button>}
      >
        {threads.map(({ id }) => (
          <Posts key={id} id={id} project={project} />
        ))}
      </Part>
      {assignee && state !== 'todo' && <Work task={task} />}
      <Advisor
        questions={{
          'Check it': action.trim() ? { question: 'focus-check', task: ref, action } : null,
          'Likely files': { question: 'scout', task: ref },
          'Review surface': { question: 'surface', task: ref },
        }}
      >
        <input
          className="input"
          aria-label="An action to check"
          placeholder="Is this action needed?"
          value={action}
          onChange={(event) => setAction(event.target.value)}
        />
      </Advisor>
    </>
  )
}

function Criteria({ task }: { task: TaskPage }): ReactNode {
  return (
    <Part title="Done when">
      {task.doneWhen.map(({ criterion, proof }, index) => (
        <div key={index} className="desk-criterion" data-proven={proof !== ''}>
          {proof ? <CircleCheck /> : <Circle />}
          <div className="spacer">
            <Words text={criterion} />
            <div className="muted">
              <Words text={proof || 'No proof yet.'} />
            </div>
          </div>
          {task.state === 'in_progress' && (
            <Button
              tone="ghost"
              aria-label={`Prove criterion ${index + 1}`}
              onClick={() => prove(task, index)}
            >
              Prove…
            </Button>
          )}
        </div>
      ))}
    </Part>
  )
}

function Work({ task: { ref, assignee, state, reviews } }: { task: TaskPage }): ReactNode {
  const peer = useOccupant(assignee)
  const { value, error } = useQuery(`${ref} ${state} ${reviews.length} ${peer?.since}`, (client) =>
    client.call('desk.diff', { task: ref }),
  )
  return (
    <Part
      title="Diff"
      action={
        peer &&
        state !== 'done' && (
          <Button onClick={() => zoomIn(peer.id, 'changes')}>Comment or merge</Button>
        )
      }
    >
      <p className="field-hint">
        {error ??
          (value && `${value.diff ? 'Changes' : 'Nothing has changed'} since ${value.base}`)}
      </p>
      {value && <ChangeView diff={value.diff} />}
    </Part>
  )
}
