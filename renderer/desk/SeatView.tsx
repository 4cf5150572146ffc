import type { ReactNode } from 'react'
import type { Board } from '#shared/desk/pages'
import { withTilde } from '#shared/paths'
import { Button } from '../controls/Button'
import { useUserHome } from '../state/fleet'
import { zoomIn } from '../state/view'
import { Advisor } from './Advisor'
import { editCheckpoint, fillSeat, retireSeat } from './forms'
import { PageFrame, Part, TaskLinks, Words } from './parts'
import { SeatStanding, useOccupant } from './SeatStanding'
import { useDeskQuery } from './store'
import { Posts } from './ThreadView'

export function SeatView({ board, address }: { board: Board; address: string }): ReactNode {
  const { value, error } = useDeskQuery(address, (client) =>
    client.call('desk.seat', { seat: address }),
  )
  const peer = useOccupant(address)
  const home = useUserHome()
  const seat = value && { ...value, peer: peer?.id ?? null }
  const actions = seat?.worktree && !seat.retired && (
    <>
      <Button onClick={() => retireSeat(seat)}>Retire…</Button>
      <Button tone={peer ? 'plain' : 'primary'} onClick={() => fillSeat(seat, board)}>
        {peer ? 'Replace…' : 'Launch…'}
      </Button>
      {peer && (
        <Button tone="primary" onClick={() => zoomIn(peer.id)}>
          Open its terminal
        </Button>
      )}
    </>
  )
  const facts = [
    seat?.retired && 'retired',
    peer?.name,
    seat?.model,
    seat?.branch,
    seat?.worktree && withTilde(seat.worktree, home),
  ]
  const refs = [
    ...new Set([...(seat?.tasks ?? []), ...(seat?.coordinates ?? [])].map(({ ref }) => ref)),
  ]
  return (
    <PageFrame label="Seat" title={address} error={error} actions={actions}>
      {seat && (
        <>
          <p className="desk-facts" role="status">
            <SeatStanding labelled address={address} /> {facts.filter(Boolean).join(' · ')}
          </p>
          {seat.purpose && (
            <Part title="Purpose">
              <Words text={seat.purpose} />
            </Part>
          )}
          <Part
            title="Checkpoint"
            action={<Button onClick={() => editCheckpoint(seat)}>Edit…</Button>}
          >
            <Words text={seat.checkpoint || 'None yet.'} />
          </Part>
          {refs.length > 0 && (
            <Part title="Open tasks">
              <TaskLinks refs={refs.slice(0, 100)} cards={board.tasks} />
            </Part>
          )}
          {seat.threads.length > 0 && (
            <Part title="Threads">
              {seat.threads.map(({ id }) => (
                <Posts key={id} id={id} project={seat.project} />
              ))}
            </Part>
          )}
          <Advisor
            questions={{ 'Which model does it need?': { question: 'model', seat: address } }}
          />
        </>
      )}
    </PageFrame>
  )
}
