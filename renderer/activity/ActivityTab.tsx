import { History } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import { create } from 'zustand'
import type { ActivityFilter, Entry } from '#shared/activity'
import { countOf } from '#shared/wording'
import { Main } from '../app/Main'
import { Button } from '../controls/Button'
import { Replay } from '../replay/Replay'
import { useFleet } from '../state/fleet'
import { FilterBar } from './FilterBar'
import { focusTimeline, Timeline } from './Timeline'
import { useEntries } from './use-entries'
import './activity.css'

/** Where the owner is in this tab. It outlasts a visit to another. */
const usePlace = create<{ filter: ActivityFilter; open: Entry | null }>(() => ({
  filter: {},
  open: null,
}))

const setFilter = (filter: ActivityFilter): void => usePlace.setState({ filter })
const setOpen = (open: Entry | null): void => usePlace.setState({ open })

function leaveReplay({ key, target, currentTarget }: KeyboardEvent): void {
  if (key === 'Escape' && target instanceof Node && currentTarget.contains(target)) focusTimeline()
}

export function ActivityTab(): ReactNode {
  const { filter, open } = usePlace()
  const { list, error, loadMore } = useEntries(filter)
  const recording = useFleet((fleet) => fleet.settings.record)
  const shown = list?.entries.find(({ id }) => id === open?.id) ?? open
  return (
    <Main>
      <div className="activity-tab">
        <div data-open={shown !== null}>
          <section className="activity" aria-label="Timeline" aria-busy={list?.filter !== filter}>
            <FilterBar filter={filter} onChange={setFilter} />
            {error && (
              <p className="dialog-error" role="alert">
                {error}
              </p>
            )}
            {list?.entries.length === 0 && <Nothing filter={list.filter} />}
            {list && list.entries.length > 0 && (
              <Timeline
                // Another filter starts at the top.
                key={JSON.stringify(list.filter)}
                entries={list.entries}
                more={list.more}
                openId={shown?.id}
                onOpen={setOpen}
                onNearEnd={loadMore}
              />
            )}
            <footer className="view-footer">
              <span className="spacer">
                {list && `${list.more ? 'Latest ' : ''}${countOf(list.entries.length, 'event')}`}
              </span>
              {!recording && <span>Recording is off</span>}
            </footer>
          </section>
          <div className="activity-side" onKeyDownCapture={leaveReplay}>
            {shown ? <Replay key={shown.id} entry={shown} /> : <Invitation />}
          </div>
        </div>
      </div>
    </Main>
  )
}

function Invitation(): ReactNode {
  return (
    <div className="replay-absent">
      <div className="view-empty">
        <History />
        <p>Choose an event to replay its terminal</p>
        <p className="field-hint">It opens at that moment, with five minutes to each side.</p>
      </div>
    </div>
  )
}

function Nothing({ filter }: { filter: ActivityFilter }): ReactNode {
  const narrowed = Object.values(filter).some(Boolean)
  return (
    <div className="view-empty">
      <p>{narrowed ? 'No event matches' : 'Nothing has happened yet'}</p>
      <p className="field-hint">
        {narrowed
          ? 'Every word must occur in the event or in the name of its peer.'
          : 'Start a peer. Launches, exits, approvals, mail and notices are listed here.'}
      </p>
      {narrowed && <Button onClick={() => setFilter({})}>Show all events</Button>}
    </div>
  )
}
